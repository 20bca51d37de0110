// The supervisor is a process that stands between the host program and a child.
//
// A child that has called execve() always sends SIGCHLD and is found by the parent's wait(), which
// would disturb a host that manages children of its own. The supervisor is a hidden process, so the
// host sees neither it nor its child. The child's whole group is killed as soon as the host or, on
// Linux, the supervisor ends.
#pragma once

#include <array>

#include <sys/types.h>

namespace anycl::os {

struct SpawnRequest {
    char* const* arguments;
    char* const* environment;
    /// The writing ends of the pipes for standard output, standard error and the report. All must
    /// be above 3.
    std::array<int, 3> pipes;
};

/// What the supervisor writes, once, before it ends.
struct SupervisorReport {
    /// An errno value if the child did not start.
    int start_error = 0;
    int wait_status = 0;
};

/// Returns the supervisor's process id, or -1 with errno set. SIGTERM makes it kill the child.
pid_t start_supervisor(const SpawnRequest& request);

}  // namespace anycl::os
