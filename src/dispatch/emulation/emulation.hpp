// Emulates the calls that a driver lacks with those that it has.
#pragma once

#include <string>
#include <string_view>

#include "dispatch/route.hpp"

namespace anycl::dispatch::emulation {

/// Replaces refusals in `route.calls` with emulations, and intercepts only those native calls that
/// the emulations have to see. It must be called once, before the route is published.
void install(Route& route);

struct Support {
    enum class Kind { native, emulated, refused };

    Kind kind = Kind::native;
    /// One line that says how the call is emulated, why it is refused, or which arguments of a
    /// native call are translated. It is empty for a plain native call.
    std::string note;
};

/// Returns "native", "emulated" or "refused".
std::string_view name_of(Support::Kind kind);

Support support_of(const Route& route, const api::Function& function);

}  // namespace anycl::dispatch::emulation
