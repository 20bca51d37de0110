// Child processes that the host program does not notice.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "os/environment.hpp"

namespace anycl::os {

using Seconds = std::chrono::duration<double>;

struct Command {
    /// The first argument is the program's path. PATH is not searched.
    std::vector<std::string> arguments;
    Environment environment;
    Seconds timeout{60};
    /// This is called with the output so far whenever that grows. Returning true restarts the
    /// timeout.
    std::function<bool(const std::string& output)> on_output;
    /// If this is longer than `timeout`, it applies until the first output, which restarts the
    /// timeout.
    Seconds start_timeout{0};
};

struct Completion {
    enum class End { not_started, exited, signalled, timed_out };

    End end = End::not_started;
    /// The exit status or the signal's number. On Windows, an exception counts as a signal.
    int code = 0;
    /// The first 16 MiB of standard output.
    std::string output;
    /// The last 1 MiB of standard error, or why the program did not start.
    std::string errors;

    bool succeeded() const { return end == End::exited && code == 0; }
};

/// Runs the commands in parallel, without input, and ends whatever they leave running. None of the
/// caller's descriptors leaks to them. Except on macOS, it gets no SIGCHLD and its wait() sees no
/// child.
std::vector<Completion> run_all(const std::vector<Command>& commands);
inline Completion run(const Command& command) { return std::move(run_all({command}).front()); }

/// Returns a name such as "SIGSEGV" or "STATUS_ACCESS_VIOLATION".
std::string signal_name(int number);

/// Returns the file that a shell would run for `name`, or an empty string if there is none.
std::string find_program(const std::string& name, const Environment& environment);

struct StartFailure {
    bool not_found = false;
    std::string reason;
    /// The program would start, but not with `first_dll`.
    bool refuses_dll = false;
};

/// Replaces this process with the program, as execvp() does, so that its exit status and signals
/// are the caller's own. Windows cannot, so there the caller waits for the program and then ends as
/// it did. There, `first_dll` is also loaded ahead of the program's own DLLs, like LD_PRELOAD on
/// Linux.
StartFailure replace_process(const std::vector<std::string>& arguments,
                             const Environment& environment, const std::string& first_dll = {});

/// How a program ended that ran in this process's place.
struct Attendance {
    /// This has a reason only if the program did not start.
    StartFailure failure;
    std::int64_t process = 0;
    /// It holds no output, since the program has this process's own streams.
    Completion completion;
};

/// Runs a program as replace_process() would, but stays beside it and passes signals on. Meanwhile
/// it calls `attend` with the program's process id, and waits for as long as that returns.
Attendance run_attended(const std::vector<std::string>& arguments, const Environment& environment,
                        const std::string& first_dll,
                        const std::function<Seconds(std::int64_t process)>& attend);

/// Ends this process with the status or by the signal that ended another.
[[noreturn]] void end_like(const Completion& completion);

/// Returns whether a signal or an exception means a fault, and not a request to stop.
bool is_fault(int signal);

}  // namespace anycl::os
