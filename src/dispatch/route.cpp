#include "dispatch/route.hpp"

#include <bit>

#include "discovery/log.hpp"
#include "dispatch/append_only_list.hpp"
#include "dispatch/detours.hpp"
#include "dispatch/driver.hpp"
#include "dispatch/driver_table.hpp"
#include "dispatch/emulation/emulation.hpp"
#include "dispatch/icd2.hpp"
#include "dispatch/pypi_pocl.hpp"
#include "dispatch/refusal.hpp"
#include "dispatch/startup.hpp"
#include "os/library.hpp"
#include "os/self.hpp"

namespace anycl::dispatch {

constinit std::array<std::atomic<const Route*>, 256> detail::route_cache{};
constinit std::atomic<std::uint8_t> detail::detours{static_cast<int>(Detour::layers) |
                                                    static_cast<int>(Detour::first_handle)};

namespace {

constinit AppendOnlyList<Route> built;
constinit AppendOnlyList<const Route*> published;
constinit std::atomic<const Route*> direct_route{nullptr};

/// Returns the library that holds the table, or else the one that holds its functions.
const os::Module* module_of_table(const void* key, const std::vector<os::Module>& modules) {
    const os::Module* owner = os::module_of(modules, key);
    return owner ? owner
                 : os::module_of(modules, TableReader::copy(key)[ANYCL_SLOT(clGetDeviceInfo)]);
}

/// Makes a route for a table that no listed platform has. Some drivers have a table for each type
/// of object, which is then as long as their platform's. Otherwise only OpenCL 1.0 is certain.
const Route* route_for_unlisted_table(Route route, os::Library library) {
    const auto raw = TableReader::copy(route.key);
    const TableReader reader(library, reinterpret_cast<void*>(route.look_up));
    route.native = icd2::is_tagged(raw) ? icd2::by_dispatch_data()
                                        : std::bit_cast<api::Table>(reader.validate_table(
                                              raw, route.version, route.extensions, route.quirks));
    const Route* result = &build(std::move(route));
    publish(*result);
    return result;
}

const Route* route_for_unknown_key(const void* key) {
    const auto modules = os::loaded_modules();
    const os::Module* owner = module_of_table(key, modules);
    const Route anonymous{.key = key, .name = "an unknown driver"};
    if (!owner || owner->path.empty()) return route_for_unlisted_table(anonymous, {});
    const auto library = os::Library::open(owner->path).value;
    const auto look_up = reinterpret_cast<LookUp>(library.symbol("clGetExtensionFunctionAddress"));
    if (!owner->holds(reinterpret_cast<void*>(look_up)))
        return route_for_unlisted_table(anonymous, {});

    const Route* sibling =
        built.find([look_up](const Route& other) { return other.look_up == look_up; });
    // A driver that calls its own exports while it starts arrives here, and must not start twice.
    if (!sibling && !os::is_called_from(owner->path)) {
        discovery::log("got a handle from " + owner->path + ", which another loader has started");
        start_driver(owner->path);
        if (const Route* route = published_route(key)) return route;
    }
    Route route =
        sibling ? *sibling : Route{.name = owner->path, .look_up = look_up, .provisional = true};
    route.key = key;
    return route_for_unlisted_table(std::move(route), library);
}

}  // namespace

const Route& build(Route route) {
    auto slots = std::bit_cast<api::Slots>(route.native);
    const auto fallbacks = std::bit_cast<api::Slots>(refusals);
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        if (!slots[slot]) slots[slot] = fallbacks[slot];
    }
    route.calls = std::bit_cast<api::Table>(slots);
    emulation::install(route);
    pypi_pocl::guard_builds(route);
    return built.add(std::move(route));
}

void publish(const Route& route) {
    published.add(&route);
    detail::cache_slot(route.key).store(&route, std::memory_order_release);
}

const Route* published_route(const void* key) {
    const auto* found = published.find([key](const Route* route) { return route->key == key; });
    return found ? *found : nullptr;
}

void set_direct_route(const Route* route) {
    direct_route = route;
    set_detour(Detour::direct_driver, route != nullptr);
    set_detour(Detour::first_handle, false);
}

const Route* direct_route_for(const void* handle) {
    if (!direct_route && has_detour(Detour::first_handle)) {
        // The objects of Apple's framework may look like an ICD's.
        if (os::is_macos() || !has_dispatch_table(handle)) startup();
        set_detour(Detour::first_handle, false);
    }
    return direct_route;
}

bool has_dispatch_table(const void* handle) {
    constexpr auto least_table = 4 * sizeof(void*);
    return os::readable_size(handle, sizeof(void*)) == sizeof(void*) &&
           os::readable_size(dispatch_key(handle), least_table) == least_table;
}

const Route* route_of(const void* handle) {
    if (!handle) return nullptr;
    if (const Route* route = direct_route_for(handle)) return route;
    if (const Route* route = cached_route(handle)) return route;
    const void* key = dispatch_key(handle);
    if (!key) return nullptr;
    // Two keys may share a cache slot. The other key stays on this path, which costs a few more
    // loads.
    if (const Route* route = published_route(key)) return route;
    return route_for_unknown_key(key);
}

}  // namespace anycl::dispatch
