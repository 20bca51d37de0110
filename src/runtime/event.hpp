#pragma once

#include <atomic>

#include <anycl/event.hpp>

namespace anycl::runtime {

/// Whether the program has made a UserEvent. From then on a queue may stand still for as long as
/// the program likes, and a command may fail while the device is well.
inline std::atomic<bool> has_user_events = false;

/// Some drivers run a command although one that it waited for has failed. The array engine tracks
/// that, and sets this hook to a function that throws for such events. wait() calls it last.
inline std::atomic<void (*)(WaitList ended)> check_after_wait = nullptr;

}  // namespace anycl::runtime
