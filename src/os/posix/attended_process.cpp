// Runs a program in the foreground, for a command that has more to do when it ends.
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/core_dumps.hpp"
#include "os/posix/errors.hpp"
#include "os/posix/per_system.hpp"
#include "os/process.hpp"

namespace anycl::os {
namespace {

/// While it lives, the signals that are meant for the program wait to be collected.
class HeldSignals {
public:
    HeldSignals() : on_child_(std::signal(SIGCHLD, SIG_DFL)) {
        sigemptyset(&held_);
        for (const int number :
             {SIGALRM, SIGCHLD, SIGPIPE, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
            sigaddset(&held_, number);
        pthread_sigmask(SIG_BLOCK, &held_, &before_);
    }
    ~HeldSignals() { restore(); }
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;

    void restore() const {
        std::signal(SIGCHLD, on_child_);
        pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    }

    /// Returns a signal that another process sent, or 0. The terminal's reach the program anyway.
    int wait(Seconds longest) const {
        const int number = wait_for_sent_signal(held_, longest);
        return number == SIGCHLD ? 0 : number;
    }

private:
    void (*on_child_)(int);
    sigset_t held_{};
    sigset_t before_{};
};

/// The child reports a failed start through a pipe, which a successful one closes.
Attendance start_attended(const std::vector<std::string>& arguments, const Environment& environment,
                          const HeldSignals& signals) {
    std::array<int, 2> ends{};
    if (!make_pipe(ends)) return {{.reason = error_text()}};
    const pid_t child = fork();
    if (child == 0) {
        die_with_parent();
        signals.restore();
        replace_process(arguments, environment);
        const int error = errno;
        _exit(write(ends[1], &error, sizeof error) > 0 ? EXIT_FAILURE : 2);
    }
    int error = child < 0 ? errno : 0;
    close(ends[1]);
    if (read(ends[0], &error, sizeof error) > 0) waitpid(child, nullptr, 0);
    close(ends[0]);
    if (error != 0) return {{error == ENOENT, error_text(error)}};
    return {.process = child};
}

}  // namespace

Attendance run_attended(const std::vector<std::string>& arguments, const Environment& environment,
                        const std::string&,
                        const std::function<Seconds(std::int64_t process)>& attend) {
    // A file of this process must not take the place of a closed stream. For the program it stays
    // closed.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR | O_CLOEXEC);
    }
    const HeldSignals signals;
    auto attendance = start_attended(arguments, environment, signals);
    const auto child = static_cast<pid_t>(attendance.process);
    if (child == 0) return attendance;

    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (const int number = signals.wait(attend(child))) kill(child, number);
    }
    // Neither a closed pipe nor the Ctrl-C that ended the program may end this process early.
    std::signal(SIGPIPE, SIG_IGN);
    for (int pending = 0; pending < NSIG; ++pending) signals.wait({});
    attendance.completion = WIFEXITED(status)
                                ? Completion{Completion::End::exited, WEXITSTATUS(status)}
                                : Completion{Completion::End::signalled, WTERMSIG(status)};
    return attendance;
}

void end_like(const Completion& completion) {
    std::fflush(nullptr);
    if (completion.end != Completion::End::signalled) _exit(completion.code);
    // A core dump of this process would replace the program's.
    turn_off_core_dumps();
    std::signal(completion.code, SIG_DFL);
    std::raise(completion.code);
    _exit(128 + completion.code);
}

bool is_fault(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT || signal == SIGTRAP;
}

}  // namespace anycl::os
