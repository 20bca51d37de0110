#pragma once

#include <atomic>

namespace anycl::runtime {

/// Whether the program has made a UserEvent. From then on a queue may stand still for as long as
/// the program likes, and a command may fail while the device is well.
inline std::atomic<bool> has_user_events = false;

}  // namespace anycl::runtime
