#include "os/posix/hidden_process.hpp"

#include <cerrno>

#include <sys/wait.h>
#include <unistd.h>

#include "os/linux/system_calls.hpp"
#include "os/posix/blocked_signals.hpp"

namespace anycl::os {
namespace {

/// Like fork(), but with a chosen exit signal and without the host's fork handlers.
pid_t clone_process(long exit_signal) {
#ifdef __s390__
    return static_cast<pid_t>(syscall(SYS_clone, 0L, exit_signal, 0L, 0L, 0L));
#else
    return static_cast<pid_t>(syscall(SYS_clone, exit_signal, 0L, 0L, 0L, 0L));
#endif
}

}  // namespace

pid_t start_hidden_process(const std::function<void()>& body) {
    // The copy inherits this mask, so none of the host's handlers ever runs in it.
    const BlockedSignals blocked;
    pid_t process = clone_process(0);
    if (process < 0 && errno == EINVAL) process = clone_process(SIGCHLD);  // QEMU insists on it
    if (process < 0) return process;
    // Both parent and child do this, since either may run first.
    setpgid(process, process);
    if (process > 0) return process;
    body();
    // This avoids _exit(), which sanitizers and profilers hook, as their state is the host's.
    for (;;) syscall(SYS_exit_group, 0);
}

void reap_hidden_process(pid_t process) {
    while (waitpid(process, nullptr, __WALL) < 0 && errno == EINTR) {
    }
}

void close_descriptors_from(int first) {
    if (syscall(SYS_close_range, first, ~0U, 0) == 0) return;
    constexpr int most_descriptors = 65536;  // Linux before 5.9 has no close_range
    for (int descriptor = first; descriptor < most_descriptors; ++descriptor) close(descriptor);
}

}  // namespace anycl::os
