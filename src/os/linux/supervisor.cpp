#include "os/posix/supervisor.hpp"

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/posix/hidden_process.hpp"
#include "os/posix/supervisor_steps.hpp"

namespace anycl::os {
namespace {

/// Makes a pipe that nobody writes to, and returns its reading end, which the child inherits.
/// The writing end closes when the supervisor dies, even of SIGKILL, and the kernel then signals
/// the reading end's owner. That signal is set to SIGKILL, and the owner will be the child's group.
int make_kill_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return -1;
    constexpr int above_those_of_scripts = 10;
    const int kill_pipe = fcntl(ends[0], F_DUPFD, above_those_of_scripts);
    fcntl(kill_pipe, F_SETSIG, SIGKILL);
    fcntl(kill_pipe, F_SETFL, O_ASYNC);
    return kill_pipe;
}

/// Starts the child in a process group of its own, with no signal blocked.
int spawn(pid_t& child, const SpawnRequest& request) {
    // Before 2.24, glibc tells no reason, and without USEVFORK runs the host's fork handlers.
    if (access(request.arguments[0], X_OK) != 0) return errno;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_USEVFORK);
    return posix_spawn(&child, request.arguments[0], nullptr, &attributes, request.arguments,
                       request.environment);
}

int wait_for(pid_t child) {
    sigset_t events;
    sigemptyset(&events);
    sigaddset(&events, SIGCHLD);
    sigaddset(&events, SIGTERM);
    while (!has_ended(child) && sigwaitinfo(&events, nullptr) != SIGTERM) {
    }
    return end_child(
        child, [&events](const timespec& longest) { sigtimedwait(&events, nullptr, &longest); });
}

void supervise(const SpawnRequest& request, pid_t host) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != host) return;
    reset_signal_handlers();
    arrange_descriptors(request);
    const int kill_pipe = make_kill_pipe();
    pid_t child = 0;
    SupervisorReport report{.start_error = spawn(child, request)};
    if (report.start_error == 0) {
        fcntl(kill_pipe, F_SETOWN, -child);
        report.wait_status = wait_for(child);
    }
    syscall(SYS_write, report_descriptor, &report, sizeof report);
}

}  // namespace

pid_t start_supervisor(const SpawnRequest& request) {
    return start_hidden_process([&request, host = getpid()] { supervise(request, host); });
}

}  // namespace anycl::os
