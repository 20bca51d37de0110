#include "os/posix/minder.hpp"

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/posix/hidden_process.hpp"

namespace anycl::os {
namespace {

constexpr int report_descriptor = 3;

void arrange_descriptors(const MinderPlan& plan) {
    dup2(plan.pipes[0], STDOUT_FILENO);
    dup2(plan.pipes[1], STDERR_FILENO);
    dup3(plan.pipes[2], report_descriptor, O_CLOEXEC);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    close_descriptors_from(report_descriptor + 1);
}

/// Makes a pipe that nobody writes to, and returns its reading end, which the child inherits.
/// The writing end closes when the minder dies, even of SIGKILL, and the kernel then signals the
/// reading end's owner. That signal is set to SIGKILL, and the owner will be the child's group.
int make_lifeline() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return -1;
    constexpr int above_those_of_scripts = 10;
    const int lifeline = fcntl(ends[0], F_DUPFD, above_those_of_scripts);
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
    return lifeline;
}

/// Starts the child in a process group of its own, with no signal blocked.
int spawn(pid_t& child, const MinderPlan& plan) {
    // Before 2.24, glibc tells no reason, and without USEVFORK runs the host's fork handlers.
    if (access(plan.arguments[0], X_OK) != 0) return errno;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_USEVFORK);
    return posix_spawn(&child, plan.arguments[0], nullptr, &attributes, plan.arguments,
                       plan.environment);
}

bool has_ended(pid_t child) {
    // WNOWAIT keeps the id reserved, so that killing the group cannot hit a stranger.
    siginfo_t info{};
    return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

int wait_for(pid_t child) {
    sigset_t events;
    sigemptyset(&events);
    sigaddset(&events, SIGCHLD);
    sigaddset(&events, SIGTERM);
    while (!has_ended(child) && sigwaitinfo(&events, nullptr) != SIGTERM) {
    }
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
    // A child that is stuck inside a kernel driver ignores even SIGKILL, and is left behind.
    constexpr timespec patience{.tv_sec = 0, .tv_nsec = 100'000'000};
    for (int tries = 0; tries < 10 && !has_ended(child); ++tries) {
        sigtimedwait(&events, nullptr, &patience);
    }
    int status = SIGKILL;
    waitpid(child, &status, WNOHANG);
    return status;
}

void mind(const MinderPlan& plan, pid_t host) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != host) return;
    // The child would inherit what the host ignores, and an ignored SIGCHLD would cost us its
    // status.
    const struct sigaction standard{};
    for (int number = 1; number < NSIG; ++number) sigaction(number, &standard, nullptr);
    arrange_descriptors(plan);
    const int lifeline = make_lifeline();
    pid_t child = 0;
    MinderReport report{.start_error = spawn(child, plan)};
    if (report.start_error == 0) {
        fcntl(lifeline, F_SETOWN, -child);
        report.wait_status = wait_for(child);
    }
    syscall(SYS_write, report_descriptor, &report, sizeof report);
}

}  // namespace

pid_t start_minder(const MinderPlan& plan) {
    return start_hidden_process([&plan, host = getpid()] { mind(plan, host); });
}

}  // namespace anycl::os
