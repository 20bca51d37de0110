// A hidden process is a copy of this process that the host program does not notice.
//
// On Linux it has no exit signal and never calls execve(), so the host gets no SIGCHLD and its
// wait() sees no child. Another thread may have held any lock at the copy, so it must keep to
// system calls.
#pragma once

#include <functional>

#include <sys/types.h>

namespace anycl::os {

/// Runs `body` with every signal blocked, in a process group of its own, so that it can clean up
/// after a signal to the host's group. Returns the process id, or -1 with errno set.
pid_t start_hidden_process(const std::function<void()>& body);

void reap_hidden_process(pid_t process);

/// Closes the descriptors from `first` on. A hidden process starts with all of the host's.
void close_descriptors_from(int first);

}  // namespace anycl::os
