// What the supervisor does in the same way on every system. All of it keeps to system calls.
#pragma once

#include <csignal>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/posix/hidden_process.hpp"
#include "os/posix/supervisor.hpp"

namespace anycl::os {

inline constexpr int report_descriptor = 3;

/// The child would inherit what the host ignores, and an ignored SIGCHLD would cost us its status.
inline void reset_signal_handlers() {
    const struct sigaction standard{};
    for (int number = 1; number < NSIG; ++number) sigaction(number, &standard, nullptr);
}

inline void arrange_descriptors(const SpawnRequest& request) {
    dup2(request.pipes[0], STDOUT_FILENO);
    dup2(request.pipes[1], STDERR_FILENO);
    dup2(request.pipes[2], report_descriptor);
    fcntl(report_descriptor, F_SETFD, FD_CLOEXEC);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    close_descriptors_from(report_descriptor + 1);
}

inline bool has_ended(pid_t child) {
    // WNOWAIT keeps the id reserved, so that killing the group cannot hit an unrelated process.
    siginfo_t info{};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/// Kills the child's group, and returns the child's status. `pause` waits for a signal, or for as
/// long as it is told.
template <typename Pause>
int end_child(pid_t child, Pause pause) {
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    // A child that is stuck inside a kernel driver ignores even SIGKILL, and is left behind.
    constexpr timespec timeout{.tv_sec = 0, .tv_nsec = 100'000'000};
    for (int tries = 0; tries < 10 && !has_ended(child); ++tries) pause(timeout);
    int status = SIGKILL;
    waitpid(child, &status, WNOHANG);
    return status;
}

}  // namespace anycl::os
