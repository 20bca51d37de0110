// Makes the event of an emulated command's last step answer for the whole command.
#pragma once

#include "dispatch/emulation/call.hpp"

namespace anycl::dispatch::emulation {

/// From now until the program's last release, `event` reports `type`, and the start times of
/// `first_step` if that is not null. The program is about to get its only reference.
void label(cl_event event, cl_command_type type, Owned<cl_event> first_step);

/// Makes the route's event functions heed labels.
void intercept_events(Route& route);

}  // namespace anycl::dispatch::emulation
