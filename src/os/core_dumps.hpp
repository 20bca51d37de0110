#pragma once

namespace anycl::os {

/// Turns core dumps off, for a child process in which crashes are expected.
void turn_off_core_dumps();

}  // namespace anycl::os
