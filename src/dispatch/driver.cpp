#include "dispatch/driver.hpp"

#include <algorithm>
#include <bit>

#include "dispatch/append_only_list.hpp"
#include "dispatch/driver_listing.hpp"
#include "dispatch/driver_table.hpp"
#include "dispatch/icd2.hpp"
#include "dispatch/pypi_pocl.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

using discovery::Fault;
using discovery::Stage;
using LookUp = decltype(&::clGetExtensionFunctionAddress);

constinit AppendOnlyList<std::pair<cl_platform_id, const Route*>> platform_routes;
constinit AppendOnlyList<std::string> started_paths;
constinit std::atomic<const std::string*> starting_path{nullptr};

[[noreturn]] void reject(std::string why) {
    throw Fault{Fault::Kind::nonsense, Stage::list, std::move(why)};
}

void check_handle(const void* handle, std::string_view what) {
    if (!handle) reject(text::concat("a null ", what));
    if (os::readable_size(handle, sizeof(void*)) < sizeof(void*))
        reject(text::concat("a wild ", what, " handle"));
    if (os::readable_size(dispatch_key(handle), 4 * sizeof(void*)) < 4 * sizeof(void*)) {
        reject(text::concat("a ", what, " without a dispatch table"));
    }
}

/// Lists the platforms and devices of one loaded driver. Throws a Fault for an invalid answer.
class Enumerator {
public:
    Enumerator(os::Library library, LookUp look_up)
        : library_(library),
          look_up_(look_up),
          reader_(library, reinterpret_cast<void*>(look_up)) {}

    Driver list() && {
        const auto get_ids =
            reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(find("clIcdGetPlatformIDsKHR"));
        if (!get_ids)
            throw Fault{Fault::Kind::not_a_driver, Stage::list, "it has no clIcdGetPlatformIDsKHR"};
        const auto ids =
            handles<cl_platform_id>(get_ids, "platform", most_platforms, CL_PLATFORM_NOT_FOUND_KHR);
        for (cl_platform_id id : ids) add_platform(id);
        for (std::size_t i = 0; i < ids.size(); ++i) publish_platform(ids[i], routes_[i]);
        return std::move(driver_);
    }

private:
    void* find(const char* name) const {
        void* function = reader_.validate(look_up_(name), name);
        return function ? function : reader_.validate(library_.symbol(name), name);
    }

    template <typename Handle, typename Get>
    std::vector<Handle> handles(Get get, std::string_view what, cl_uint most, cl_int none) {
        cl_uint count = 0;
        cl_int error = get(0, nullptr, &count);
        if (error == CL_SUCCESS && count > most) reject(text::counted(count, what));
        std::vector<Handle> result(error == CL_SUCCESS ? count : 0);
        if (!result.empty()) error = get(count, result.data(), nullptr);
        if (error != CL_SUCCESS && error != none) {
            driver_.listing_errors.push_back(
                text::concat("listing its ", what, "s gives error ", error));
        }
        if (error != CL_SUCCESS) return {};
        for (Handle handle : result) check_handle(handle, what);
        return result;
    }

    void add_platform(cl_platform_id id) {
        const auto raw = TableReader::copy(dispatch_key(id));
        const bool tagged = icd2::is_tagged(raw);
        auto slots = reader_.validate_table(raw, {1, 0}, "", {});
        if (tagged) {
            const auto own =
                icd2::attach(id, raw, reader_, [this](auto name) { return find(name); });
            if (!own) reject("it " + own.error);
            slots = own.value;
        }
        auto& get_info = slots[ANYCL_SLOT(clGetPlatformInfo)];
        if (!get_info) get_info = find("clGetPlatformInfo");
        if (!get_info) reject("a platform without clGetPlatformInfo");

        Route route{.key = dispatch_key(id),
                    .native = std::bit_cast<api::Table>(slots),
                    .look_up = look_up_};
        describe_platform(id, route);
        const auto& quirks = route.quirks = quirks_of(route.name, driver_.listing.back().version);
        // An ICD 2 driver gave each function by name, so its table has the full length.
        auto validated = tagged
                             ? reader_.validate_table(slots, api::newest_version, "", quirks)
                             : reader_.validate_table(raw, route.version, route.extensions, quirks);
        validated[ANYCL_SLOT(clGetPlatformInfo)] = get_info;
        route.native = std::bit_cast<api::Table>(validated);
        routes_.push_back(std::move(route));
    }

    /// Uses only the functions of OpenCL 1.0, since the table's length is not known yet.
    void describe_platform(cl_platform_id id, Route& route) {
        const auto text_of = [&](cl_platform_info query) {
            return platform_text(route.native, id, query);
        };
        auto& listing = driver_.listing.emplace_back(discovery::PlatformListing{
            text_of(CL_PLATFORM_NAME), text_of(CL_PLATFORM_VENDOR), text_of(CL_PLATFORM_VERSION)});
        route.name = listing.name;
        route.version = api::Version::parse(listing.version).value_or(api::Version{});
        route.extensions = text_of(CL_PLATFORM_EXTENSIONS);

        const auto devices = list_devices(id, route);
        for (cl_device_id device : devices) {
            listing.devices.push_back(describe_device(route.native, device));
            route.extensions += ' ' + device_text(route.native, device, CL_DEVICE_EXTENSIONS);
        }
        driver_.platforms.push_back({id, text_of(CL_PLATFORM_ICD_SUFFIX_KHR), devices});
    }

    std::vector<cl_device_id> list_devices(cl_platform_id id, const Route& route) {
        const auto get_ids = route.native.clGetDeviceIDs;
        if (!get_ids) reject("a platform without clGetDeviceIDs");
        const auto of_type = [&](cl_device_type type) {
            const auto get = [&](auto... rest) { return get_ids(id, type, rest...); };
            return handles<cl_device_id>(get, "device", most_devices, CL_DEVICE_NOT_FOUND);
        };
        auto devices = of_type(CL_DEVICE_TYPE_ALL);
        // "All" leaves out custom devices, such as an FPGA's.
        if (devices.empty() && driver_.listing_errors.empty() &&
            route.version >= api::Version{1, 2}) {
            devices = of_type(CL_DEVICE_TYPE_CUSTOM);
            driver_.listing_errors.clear();
        }
        return devices;
    }

    void publish_platform(cl_platform_id id, const Route& own) const {
        platform_routes.add({id, &build(own)});
        // Platforms may share a table. Under ICD 1 it is then as long as the newest of them needs.
        Route shared = own;
        for (const Route& other : routes_) {
            if (other.key != own.key) continue;
            if (icd2::is_tagged(TableReader::copy(own.key)) &&
                std::bit_cast<api::Slots>(other.native) != std::bit_cast<api::Slots>(own.native)) {
                shared.native = icd2::by_dispatch_data();
                break;
            }
            if (other.version > shared.version) shared = other;
        }
        publish(build(std::move(shared)));
    }

    os::Library library_;
    LookUp look_up_;
    TableReader reader_;
    Driver driver_;
    std::vector<Route> routes_;
};

Driver load_and_list(const std::string& path, const StageObserver& observer) {
    if (observer) observer(Stage::load);
    const auto earlier_modules = os::loaded_modules();
    const auto library = os::Library::open(path);
    if (!library) throw Fault{Fault::Kind::load_failed, Stage::load, library.error};

    // In a library that merely links to a loader, the look-up finds the loader's function.
    void* look_up = library.value.symbol("clGetExtensionFunctionAddress");
    const auto modules = os::loaded_modules();
    const os::Module* owner = os::module_of(modules, look_up);
    if (!owner || (is_loader(*owner) && !os::is_same_file(owner->path, path))) {
        throw Fault{Fault::Kind::not_a_driver, Stage::load,
                    "it exports no clGetExtensionFunctionAddress"};
    }
    pypi_pocl::prepare(library.value, path, earlier_modules);
    if (observer) observer(Stage::list);
    return Enumerator(library.value, reinterpret_cast<LookUp>(look_up)).list();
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
