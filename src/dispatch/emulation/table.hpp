// The tables that say which functions can be emulated, how, and with which native functions.
#pragma once

#include <span>
#include <string_view>

#include "dispatch/route.hpp"

namespace anycl::dispatch::emulation {

/// Per-object state that an emulation keeps, and the native calls that it intercepts to do so.
struct Tracker {
    std::string_view needs;
    void (*intercept)(Route&);
};

/// One way to provide a function that the driver lacks.
struct Method {
    std::size_t slot;
    /// Installs the emulation. It is null if the loader answers the call without any driver.
    void (*put)(api::Table&);
    /// The functions and extensions that the method needs, separated by spaces.
    std::string_view needs;
    std::string_view note;
    const Tracker* tracker = nullptr;
};

/// Returns all methods. A function takes its first method whose needs are native or met by an
/// earlier row. So an emulation may build on another, but never in a cycle.
std::span<const Method> methods();

/// A wrapper for a native function whose newer argument values an old driver does not know.
struct Translation {
    std::size_t slot;
    void (*put)(api::Table&);
    api::Version native_since;
    std::string_view note;
};

std::span<const Translation> translations();

/// The reason why some functions cannot be emulated.
struct RefusalReason {
    std::string_view functions;
    std::string_view reason;
};

std::span<const RefusalReason> refusal_reasons();

}  // namespace anycl::dispatch::emulation
