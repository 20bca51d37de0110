// macOS has no process without an exit signal, so this is a plain fork(). The host's fork handlers
// run, it gets a SIGCHLD, and its wait() may take the process. No result depends on that status.
//
// This file, process.cpp and supervisor.cpp keep to POSIX, so that tests/os runs them on Linux too.
#include "os/posix/hidden_process.hpp"

#include <cerrno>
#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

#include "os/posix/blocked_signals.hpp"

namespace anycl::os {

pid_t start_hidden_process(const std::function<void()>& body) {
    // The copy inherits this mask, so none of the host's signal handlers ever runs in it.
    const BlockedSignals blocked;
    const pid_t process = fork();
    if (process < 0) return process;
    // Both parent and child do this, since either may run first.
    setpgid(process, process);
    if (process > 0) return process;
    body();
    _exit(0);
}

void reap_hidden_process(pid_t process) {
    // The kernel reaps for such a host, and would wake waitpid() only when its last child has gone.
    struct sigaction on_child{};
    sigaction(SIGCHLD, nullptr, &on_child);
    if (on_child.sa_handler == SIG_IGN || (on_child.sa_flags & SA_NOCLDWAIT) != 0) return;
    while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
    }
}

}  // namespace anycl::os
