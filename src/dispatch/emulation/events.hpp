// Makes the event of an emulated command's last step stand for the whole command.
#pragma once

#include "dispatch/emulation/call.hpp"

namespace anycl::dispatch::emulation {

/// Until the program's last release, `event` reports the command type `type`, and the start times
/// of `first_step` unless that is null. The caller must then hand its only reference to the
/// program.
void override_event(cl_event event, cl_command_type type, Owned<cl_event> first_step);

/// Makes the route's event functions report what override_event() has set.
void intercept_events(Route& route);

}  // namespace anycl::dispatch::emulation
