#include "os/process.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "os/posix/per_system.hpp"

namespace anycl::os {
namespace {

/// A child that another thread starts at this very moment may still inherit the descriptors.
bool close_on_exec(const std::array<int, 2>& ends) {
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return true;
}

/// macOS does not say whether a signal came from the terminal's keys, but those reach only the
/// foreground job.
bool may_be_typed(int signal) {
    if (signal != SIGINT && signal != SIGQUIT) return false;
    const int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (terminal < 0) return false;
    const bool is_in_foreground = tcgetpgrp(terminal) == getpgrp();
    close(terminal);
    return is_in_foreground;
}

int take_pending_signal(const sigset_t& held) {
    sigset_t pending;
    sigpending(&pending);
    for (int number = 1; number < NSIG; ++number) {
        if (sigismember(&held, number) == 1 && sigismember(&pending, number) == 1)
            return sigwait(&held, &number) == 0 ? number : 0;
    }
    return 0;
}

}  // namespace

bool make_pipe(std::array<int, 2>& ends) { return pipe(ends.data()) == 0 && close_on_exec(ends); }

bool make_socket_pair(std::array<int, 2>& ends) {
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0 && close_on_exec(ends);
}

/// macOS has no way to ask for that.
void die_with_parent() {}

int wait_for_sent_signal(const sigset_t& held, Seconds longest) {
    // There is no sigtimedwait(), and the caller comes back anyway.
    const int number = take_pending_signal(held);
    if (number == 0) std::this_thread::sleep_for(std::min(longest, Seconds(0.02)));
    return may_be_typed(number) ? 0 : number;
}

}  // namespace anycl::os
