#include "dispatch/driver.hpp"

#include "dispatch/append_only_list.hpp"
#include "dispatch/direct_driver.hpp"
#include "dispatch/driver_table.hpp"
#include "dispatch/icd_driver.hpp"
#include "dispatch/pypi_pocl.hpp"

namespace anycl::dispatch {
namespace {

using discovery::Fault;
using discovery::Stage;

constinit AppendOnlyList<std::pair<cl_platform_id, const Route*>> platform_routes;
constinit AppendOnlyList<std::string> started_paths;
constinit std::atomic<const std::string*> starting_path{nullptr};

/// The functions of one loaded library, without those of a loader that it merely links to.
class Exports {
public:
    Exports(os::Library library, const std::string& path) : library_(library), path_(path) {}

    void* find(const char* name) const {
        void* address = library_.symbol(name);
        const os::Module* owner = os::module_of(modules_, address);
        const bool is_own = owner && (!is_loader(*owner) || os::is_same_file(owner->path, path_));
        return is_own ? address : nullptr;
    }

    /// Returns the function that makes the library an ICD, or null.
    void* icd_entry(LookUp look_up) const {
        void* entry =
            TableReader(library_, reinterpret_cast<void*>(look_up)).find(look_up, icd_entry_point);
        // A direct driver may be built on an ICD, whose export the look-up then finds.
        const os::Module* direct = os::module_of(modules_, find("clGetPlatformIDs"));
        const bool is_borrowed =
            entry && direct && !direct->holds(entry) && !look_up(icd_entry_point);
        return is_borrowed ? nullptr : entry;
    }

private:
    os::Library library_;
    const std::string& path_;
    std::vector<os::Module> modules_ = os::loaded_modules();
};

void add_platforms(const Driver& driver) {
    for (const auto& platform : driver.platforms)
        platform_routes.add({platform.id, platform.route});
}

Driver load_and_list(const std::string& path, const StageObserver& observer) {
    if (observer) observer(Stage::load);
    const auto earlier_modules = os::loaded_modules();
    const auto library = os::Library::open(path);
    if (!library) throw Fault{Fault::Kind::load_failed, Stage::load, library.error};

    const Exports exports(library.value, path);
    const auto look_up = reinterpret_cast<LookUp>(exports.find("clGetExtensionFunctionAddress"));
    const bool may_be_direct = exports.find("clGetPlatformIDs") || exports.find(pixel_look_up);
    if (!look_up && !may_be_direct) {
        throw Fault{Fault::Kind::not_a_driver, Stage::load,
                    "it exports no clGetExtensionFunctionAddress and no clGetPlatformIDs"};
    }
    pypi_pocl::prepare(library.value, path, earlier_modules);
    if (observer) observer(Stage::list);
    if (void* entry = look_up ? exports.icd_entry(look_up) : nullptr) {
        auto driver =
            start_icd(library.value, look_up, reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(entry));
        add_platforms(driver);
        return driver;
    }
    if (!may_be_direct)
        throw Fault{Fault::Kind::not_a_driver, Stage::list, "it has no clIcdGetPlatformIDsKHR"};
    return start_direct_driver(library.value, earlier_modules);
}

}  // namespace

Driver start_driver(const std::string& path, const StageObserver& observer) {
    const std::string* outer = starting_path.exchange(&started_paths.add(path));
    Driver driver;
    try {
        driver = load_and_list(path, observer);
    } catch (const Fault& fault) {
        driver.fault = fault;
    }
    starting_path = outer;
    return driver;
}

void serve(const Driver& driver) {
    // Two direct drivers may have the same number for their platforms.
    if (driver.direct_route) add_platforms(driver);
    set_direct_route(driver.direct_route);
}

const Route* known_platform_route(cl_platform_id platform) {
    const auto* found =
        platform_routes.find([platform](auto entry) { return entry.first == platform; });
    return found ? found->second : nullptr;
}

std::string driver_being_started() {
    const std::string* path = starting_path.load();
    return path ? *path : std::string();
}

}  // namespace anycl::dispatch
