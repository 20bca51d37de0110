// The way from a handle to its driver's functions.
//
// Handles are the driver's own, and its table is never written to. Instead the table's address is
// the key to a route: our copy of it, in which every slot is safe to call.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "api/functions.hpp"
#include "dispatch/quirks.hpp"

namespace anycl::dispatch {

/// Immutable once published, and never freed.
struct Route {
    /// The first word of the driver's objects.
    const void* key = nullptr;
    /// What programs get: the driver's function, an emulation, or a refusal. Never null.
    api::Table calls{};
    /// The driver's own functions. Null where it has none that is safe to call.
    api::Table native{};
    api::Version version;
    Quirks quirks;
    /// The platform's name, for messages.
    std::string name;
    /// Those of the platform and of all its devices, separated by spaces.
    std::string extensions;
    /// The driver's exported clGetExtensionFunctionAddress, which also identifies it. Null if
    /// the table belongs to no driver that could be found.
    decltype(&::clGetExtensionFunctionAddress) look_up = nullptr;
    /// Made for a driver whose platforms are not known yet.
    bool provisional = false;
};

/// Completes `calls` from `native`, and gives the route its final address.
const Route& build(Route route);

/// Makes handles with this key take this built route from now on.
void publish(const Route& route);

/// The route that was last published for a key, or null.
const Route* published_route(const void* key);

inline const void* key_of(const void* handle) { return *static_cast<const void* const*>(handle); }

namespace detail {

/// Direct-mapped, so that a call costs the same with any number of drivers.
[[gnu::visibility("hidden")]] extern std::array<std::atomic<const Route*>, 256> route_cache;

inline std::atomic<const Route*>& cache_line(const void* key) {
    const auto bits = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(key));
    return route_cache[(bits * 0x9E3779B1U) >> 24];
}

}  // namespace detail

/// The hot path: no lock and no call. Null on a miss. `handle` is not null.
inline const Route* cached_route(const void* handle) {
    const void* key = key_of(handle);
    const Route* route = detail::cache_line(key).load(std::memory_order_acquire);
    return route && route->key == key ? route : nullptr;
}

/// The route of any OpenCL object, also one that another loader made.
/// Null if `handle` is null or has no table.
const Route* route_of(const void* handle);

}  // namespace anycl::dispatch
