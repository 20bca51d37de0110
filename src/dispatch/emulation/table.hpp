// What can be emulated, how, and from what.
#pragma once

#include <span>
#include <string_view>

#include "dispatch/route.hpp"

namespace anycl::dispatch::emulation {

/// A side table, and the native calls that it has to see.
struct Tracker {
    std::string_view needs;
    void (*intercept)(Route&);
};

/// One way to provide a function that the driver lacks.
struct Method {
    std::size_t slot;
    /// Null if the loader answers the call before it looks for a driver.
    void (*put)(api::Table&);
    /// Functions and extensions, separated by spaces.
    std::string_view needs;
    std::string_view note;
    const Tracker* tracker = nullptr;
};

/// A function takes its first method whose needs are native or met by an earlier row. So an
/// emulation may build on another, but never in a circle.
std::span<const Method> methods();

/// A native function that learnt new argument values in a later version.
struct Translation {
    std::size_t slot;
    void (*put)(api::Table&);
    api::Version native_since;
    std::string_view note;
};

std::span<const Translation> translations();

/// Why some functions have no method.
struct Obstacle {
    std::string_view functions;
    std::string_view reason;
};

std::span<const Obstacle> obstacles();

}  // namespace anycl::dispatch::emulation
