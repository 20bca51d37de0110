#include "dispatch/driver.hpp"

#include "discovery/locator.hpp"
#include "dispatch/append_only_list.hpp"
#include "dispatch/direct_driver.hpp"
#include "dispatch/driver_table.hpp"
#include "dispatch/icd_driver.hpp"
#include "dispatch/pypi_pocl.hpp"

namespace anycl::dispatch {
namespace {

using discovery::Fault;
using discovery::Stage;
using GetPlatformIds = clIcdGetPlatformIDsKHR_fn;

constinit AppendOnlyList<std::pair<cl_platform_id, const Route*>> platform_routes;
constinit AppendOnlyList<std::string> started_paths;
constinit std::atomic<const std::string*> starting_path{nullptr};

/// What the exports of a loaded library make of it. A look-up also finds its dependencies' exports.
class Exports {
public:
    Exports(os::Library library, const std::string& path) : library_(library), path_(path) {}

    LookUp look_up() const {
        void* address = library_.symbol("clGetExtensionFunctionAddress");
        return is_of_other_loader(address) ? nullptr : reinterpret_cast<LookUp>(address);
    }

    bool may_be_direct() const {
        void* address = library_.symbol("clGetPlatformIDs");
        if (!address) return library_.symbol(pixel_look_up) != nullptr;
        const os::Module* owner = owner_of(address);
        return owner && (os::is_same_file(owner->path, path_) ||
                         !discovery::is_declared_loader(owner->path));
    }

    /// Returns the function that makes the library an ICD, or null.
    GetPlatformIds icd_entry() const {
        if (!look_up()) return nullptr;
        const TableReader reader(library_, reinterpret_cast<void*>(look_up()));
        void* entry = reader.find(look_up(), icd_entry_point);
        return entry && !is_borrowed(entry) ? reinterpret_cast<GetPlatformIds>(entry) : nullptr;
    }

private:
    const os::Module* owner_of(const void* address) const {
        return os::module_of(modules_, address);
    }

    bool is_of_other_loader(const void* address) const {
        const os::Module* owner = owner_of(address);
        return owner && is_loader(*owner) && !os::is_same_file(owner->path, path_);
    }

    /// A direct driver that is built on an ICD may let that one's entry point show through. Its own
    /// clGetPlatformIDs then gives another platform.
    bool is_borrowed(void* entry) const {
        void* own = library_.symbol("clGetPlatformIDs");
        if (!own || owner_of(own) == owner_of(entry) || is_of_other_loader(own)) return false;
        const auto first_platform = [](void* get_ids) {
            cl_platform_id platform = nullptr;
            reinterpret_cast<GetPlatformIds>(get_ids)(1, &platform, nullptr);
            return platform;
        };
        const cl_platform_id platform = first_platform(own);
        return platform && platform != first_platform(entry);
    }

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
    const auto look_up = exports.look_up();
    if (!look_up && !exports.may_be_direct()) {
        throw Fault{Fault::Kind::not_a_driver, Stage::load,
                    "it exports no clGetExtensionFunctionAddress and no clGetPlatformIDs"};
    }
    pypi_pocl::prepare(library.value, path, earlier_modules);
    if (observer) observer(Stage::list);
    if (const auto entry = exports.icd_entry()) {
        auto driver = start_icd(library.value, look_up, entry);
        add_platforms(driver);
        return driver;
    }
    if (!exports.may_be_direct())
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
