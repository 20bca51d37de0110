#include "dispatch/direct_driver.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "discovery/locator.hpp"
#include "dispatch/driver_table.hpp"
#include "dispatch/enumeration.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

template <typename Function>
Function function_of(os::Library library, const char* name) {
    return reinterpret_cast<Function>(library.symbol(name));
}

/// Returns whether a dependency may supply what the library lacks. An ICD or a loader knows nothing
/// of the library's handles.
bool is_direct_driver_too(const os::Module& module) {
    const auto library = os::Library::open(module.path).value;
    return module.holds_code(library.symbol("clGetPlatformIDs")) &&
           !library.symbol(icd_entry_point) && !discovery::is_declared_loader(module.path);
}

api::Slots exported_functions(os::Library library) {
    const auto modules = os::loaded_modules();
    const os::Module* first = os::module_of(modules, library.symbol("clGetPlatformIDs"));
    std::map<const os::Module*, bool> is_usable{{nullptr, false}};
    api::Slots slots{};
    for (const api::Function& function : api::functions) {
        void* address = function.exported ? library.symbol(function.name) : nullptr;
        const os::Module* owner = os::module_of(modules, address);
        if (!is_usable.contains(owner)) {
            is_usable[owner] = owner == first || is_direct_driver_too(*owner);
            // Its calls of its own functions would reach whichever loader the program has.
            if constexpr (os::is_linux()) {
                if (is_usable[owner]) os::bind_to_own_functions(*owner, "cl");
            }
        }
        if (is_usable[owner] && owner->holds_code(address)) slots[api::slot_of(function)] = address;
    }
    return slots;
}

api::Slots functions_by_name(os::Library library) {
    const auto enable = function_of<void (*)()>(library, "enableOpenCL");
    const auto load = function_of<void* (*)(const char*)>(library, pixel_look_up);
    if (!enable || !load) return exported_functions(library);
    enable();
    api::Slots slots{};
    for (const api::Function& function : api::functions) {
        if (function.exported) slots[api::slot_of(function)] = load(function.name);
    }
    return slots;
}

/// One library may serve several generations of hardware, so a function that is newer than the
/// platform can be a stub that jumps to nothing.
api::Table usable_functions(api::Slots slots, const Route& route) {
    for (const api::Function& function : api::functions) {
        const bool is_promised =
            function.since <= route.version ||
            (!function.is_core() && text::has_word(route.extensions, function.extension));
        if (!is_promised || text::has_word(route.quirks.broken, function.name))
            slots[api::slot_of(function)] = nullptr;
    }
    return std::bit_cast<api::Table>(slots);
}

[[noreturn]] void reject_as_loader(std::string why) {
    throw discovery::Fault{discovery::Fault::Kind::is_loader, discovery::Stage::list,
                           std::move(why)};
}

/// Returns whether the module is an ICD that has this very platform.
bool has_platform(const os::Module& module, cl_platform_id platform) {
    const auto library = os::Library::open(module.path).value;
    void* entry = library.symbol(icd_entry_point);
    const auto look_up = function_of<LookUp>(library, "clGetExtensionFunctionAddress");
    // Asking a loader for a function would start its drivers.
    if (!entry && look_up && !library.symbol("clGetPlatformIDs")) entry = look_up(icd_entry_point);
    if (!module.holds_code(entry)) return false;
    std::vector<cl_platform_id> own(most_platforms);
    reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(entry)(most_platforms, own.data(), nullptr);
    return std::ranges::count(own, platform) > 0;
}

/// Old loaders do not say what they are, but their platforms are those of the ICDs that they load.
void refuse_platform_of_icd(cl_platform_id platform,
                            const std::vector<os::Module>& earlier_modules) {
    if (const Route* known = known_platform_route(platform); known && !known->is_direct())
        reject_as_loader("it hands on the platform of " + known->name);
    for (const os::Module& module : os::loaded_modules()) {
        const bool is_new =
            std::ranges::count(earlier_modules, module.path, &os::Module::path) == 0;
        if (is_new && has_platform(module, platform))
            reject_as_loader("it hands on the platform of " + module.path);
    }
}

void refuse_declared_loader(const api::Table& functions) {
    const auto modules = os::loaded_modules();
    if (const auto look_up = functions.clGetExtensionFunctionAddress) {
        const os::Module* owner = os::module_of(modules, reinterpret_cast<void*>(look_up));
        if (owner && owner->holds(look_up(discovery::loader_info_function)))
            reject_as_loader("it says so itself");
    }
    // A library that only calls a loader ends here too, as ours has no platform while it starts
    // one.
    cl_uint count = 0;
    if (functions.clGetPlatformIDs(0, nullptr, &count) == CL_PLATFORM_NOT_FOUND_KHR)
        reject_as_loader("it gives error -1001, as a loader does that finds no driver");
}

}  // namespace

Driver start_direct_driver(os::Library library, const std::vector<os::Module>& earlier_modules) {
    const auto slots = functions_by_name(library);
    const auto functions = std::bit_cast<api::Table>(slots);
    if (!functions.clGetPlatformIDs || !functions.clGetPlatformInfo) {
        throw discovery::Fault{discovery::Fault::Kind::not_a_driver, discovery::Stage::list,
                               "it is no ICD, and lacks clGetPlatformIDs or clGetPlatformInfo"};
    }
    refuse_declared_loader(functions);

    Driver driver;
    for (cl_platform_id id : list_platforms(driver, functions.clGetPlatformIDs)) {
        Route route{.native = functions, .look_up = functions.clGetExtensionFunctionAddress};
        describe_platform(driver, id, route);
        if (text::has_word(route.extensions, "cl_khr_icd"))
            refuse_platform_of_icd(id, earlier_modules);
        route.native = usable_functions(slots, route);
        // An object does not tell its platform, so all get only what the oldest platform promises.
        if (!driver.direct_route || route.version < driver.direct_route->version)
            driver.direct_route = &build(std::move(route));
    }
    for (auto& platform : driver.platforms) platform.route = driver.direct_route;
    return driver;
}

}  // namespace anycl::dispatch
