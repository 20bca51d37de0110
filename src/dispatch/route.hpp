// A route leads from a handle to its driver's functions.
//
// Handles are the driver's own, and its dispatch table is never written to. Instead the table's
// address, the dispatch key, selects a route: anycl's copy of the table, in which every slot is
// safe to call. A direct driver's handles have no table, so there one route serves them all.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "api/functions.hpp"
#include "dispatch/quirks.hpp"

namespace anycl::dispatch {

using LookUp = decltype(&::clGetExtensionFunctionAddress);

/// A route is immutable once it is published, and is never freed.
struct Route {
    /// The dispatch key, which is the first word of the driver's objects. It is null for a
    /// direct driver.
    const void* key = nullptr;
    /// What programs call: the driver's function, an emulation, or a refusal. No slot is null.
    api::Table calls{};
    /// The driver's own functions. A slot is null where the driver has none that is safe to call.
    api::Table native{};
    api::Version version;
    Quirks quirks;
    /// The platform's name, for messages.
    std::string name;
    /// The extensions of the platform and of all its devices, separated by spaces.
    std::string extensions;
    /// The driver's exported clGetExtensionFunctionAddress, which also identifies the driver. It is
    /// null if the table's driver could not be found, and a direct driver may lack it.
    LookUp look_up = nullptr;
    /// Whether the route was made for a driver whose platforms are not known yet.
    bool provisional = false;

    bool is_direct() const { return key == nullptr; }
};

/// Completes `calls` from `native`, and gives the route its final address.
const Route& build(Route route);

/// Makes all handles with the route's key take this route from now on. It must come from build().
void publish(const Route& route);

/// Returns the route that was last published for a key, or null.
const Route* published_route(const void* key);

/// Makes every handle take this route from now on, or with null the route of its dispatch key.
void set_direct_route(const Route* route);

/// Returns the route of the direct driver that this process uses, or null. A program may have got
/// `handle` from that driver itself, so the drivers start here if it can be no ICD's.
const Route* direct_route_for(const void* handle);

inline const void* dispatch_key(const void* handle) {
    return *static_cast<const void* const*>(handle);
}

/// Returns whether an address can be read, and its first word points to memory that can be read.
bool has_dispatch_table(const void* handle);

namespace detail {

/// The cache is direct-mapped, so that a call costs the same with any number of drivers.
[[gnu::visibility("hidden")]] extern std::array<std::atomic<const Route*>, 256> route_cache;

inline std::atomic<const Route*>& cache_slot(const void* key) {
    const auto bits = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(key));
    return route_cache[(bits * 0x9E3779B1U) >> 24];
}

}  // namespace detail

/// Returns the route of an ICD's non-null handle, or null on a cache miss. This is the hot path,
/// with no lock and no call.
inline const Route* cached_route(const void* handle) {
    const void* key = dispatch_key(handle);
    const Route* route = detail::cache_slot(key).load(std::memory_order_acquire);
    return route && route->key == key ? route : nullptr;
}

/// Returns the route of any OpenCL object, also of one that another loader made. Returns null if
/// `handle` is null or has no dispatch table.
const Route* route_of(const void* handle);

}  // namespace anycl::dispatch
