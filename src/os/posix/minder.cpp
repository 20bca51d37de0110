#include "os/posix/minder.hpp"

#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace anycl::os {
namespace {

constexpr int report_descriptor = 3;

void arrange_descriptors(const MinderPlan& plan) {
    dup2(plan.pipes[0], STDOUT_FILENO);
    dup2(plan.pipes[1], STDERR_FILENO);
    dup3(plan.pipes[2], report_descriptor, O_CLOEXEC);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    if (syscall(SYS_close_range, report_descriptor + 1, ~0U, 0) == 0) return;
    constexpr int most_descriptors = 65536;  // Linux before 5.9 has no close_range
    for (int other = report_descriptor + 1; other < most_descriptors; ++other) close(other);
}

/// Starts the child in a process group of its own, with every signal at its default.
int spawn(pid_t& child, const MinderPlan& plan) {
    sigset_t none;
    sigset_t all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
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

[[noreturn]] void mind(const MinderPlan& plan, pid_t host) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() == host) {
        // A host that ignores SIGCHLD would cost us the child's status.
        const struct sigaction standard{};
        sigaction(SIGCHLD, &standard, nullptr);
        arrange_descriptors(plan);
        pid_t child = 0;
        MinderReport report{.start_error = spawn(child, plan)};
        if (report.start_error == 0) report.wait_status = wait_for(child);
        syscall(SYS_write, report_descriptor, &report, sizeof report);
    }
    // Not _exit(): sanitizers and profilers hook it, and their state belongs to the host.
    for (;;) syscall(SYS_exit_group, 0);
}

/// Like fork(), but with a chosen exit signal and without the host's fork handlers.
pid_t clone_process(long exit_signal) {
#ifdef __s390__
    return static_cast<pid_t>(syscall(SYS_clone, 0L, exit_signal, 0L, 0L, 0L));
#else
    return static_cast<pid_t>(syscall(SYS_clone, exit_signal, 0L, 0L, 0L, 0L));
#endif
}

}  // namespace

pid_t start_minder(const MinderPlan& plan) {
    // The minder inherits this mask, so none of the host's handlers ever runs in it.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t host = getpid();
    pid_t minder = clone_process(0);
    if (minder < 0 && errno == EINVAL) minder = clone_process(SIGCHLD);  // QEMU insists on it
    if (minder == 0) mind(plan, host);
    const int error = errno;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    errno = error;
    return minder;
}

void reap_minder(pid_t minder) {
    while (waitpid(minder, nullptr, __WALL) < 0 && errno == EINTR) {
    }
}

}  // namespace anycl::os
