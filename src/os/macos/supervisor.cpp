#include "os/posix/supervisor.hpp"

#include <csignal>

#include <spawn.h>
#include <sys/select.h>
#include <unistd.h>

#include "os/posix/hidden_process.hpp"
#include "os/posix/supervisor_steps.hpp"

namespace anycl::os {
namespace {

volatile std::sig_atomic_t is_told_to_stop = 0;

/// SIGCHLD needs a handler too. Without one, macOS discards it even while it is blocked.
void catch_events() {
    struct sigaction action{};
    action.sa_handler = [](int number) {
        if (number == SIGTERM) is_told_to_stop = 1;
    };
    sigaction(SIGCHLD, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

void wait_for_event(const timespec& longest) {
    sigset_t others;
    sigfillset(&others);
    sigdelset(&others, SIGCHLD);
    sigdelset(&others, SIGTERM);
    pselect(0, nullptr, nullptr, nullptr, &longest, &others);
}

/// Starts the child in a process group of its own, with no signal blocked. The attributes allocate,
/// which macOS allows after fork().
int spawn(pid_t& child, const SpawnRequest& request) {
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    if (const int error = posix_spawnattr_init(&attributes)) return error;
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    return posix_spawn(&child, request.arguments[0], nullptr, &attributes, request.arguments,
                       request.environment);
}

int wait_for(pid_t child, pid_t host) {
    // No signal tells of the host's end, which gives this process another parent.
    constexpr timespec moment{.tv_sec = 0, .tv_nsec = 100'000'000};
    while (!has_ended(child) && !is_told_to_stop && getppid() == host) wait_for_event(moment);
    return end_child(child, wait_for_event);
}

void supervise(const SpawnRequest& request, pid_t host) {
    reset_signal_handlers();
    catch_events();
    arrange_descriptors(request);
    pid_t child = 0;
    SupervisorReport report{.start_error = spawn(child, request)};
    if (report.start_error == 0) report.wait_status = wait_for(child, host);
    [[maybe_unused]] const auto written = write(report_descriptor, &report, sizeof report);
}

}  // namespace

pid_t start_supervisor(const SpawnRequest& request) {
    return start_hidden_process([&request, host = getpid()] { supervise(request, host); });
}

}  // namespace anycl::os
