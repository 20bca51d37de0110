#include "os/process.hpp"

#include "os/child_monitor.hpp"
#include "os/command_line.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/windows/exceptions.hpp"
#include "os/windows/spawn.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using End = Completion::End;

struct Pipe {
    Pipe() { CreatePipe(reader.receive(), writer.receive(), nullptr, 1 << 20); }

    /// Returns the bytes that have arrived, and never waits.
    std::string take() const {
        DWORD count = 0;
        if (!PeekNamedPipe(reader.get(), nullptr, 0, nullptr, &count, nullptr) || count == 0)
            return {};
        std::string bytes(count, '\0');
        if (!ReadFile(reader.get(), bytes.data(), count, &count, nullptr)) return {};
        bytes.resize(count);
        return bytes;
    }

    Handle reader;
    Handle writer;
};

class Child : public MonitoredChild {
public:
    explicit Child(const Command& command) : MonitoredChild(command) {
        const Handle nothing(CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                         nullptr, OPEN_EXISTING, 0, nullptr));
        // The child gets a console without a window. So none flashes up, not for the child's own
        // children either, and the host's Ctrl-C does not pass for a driver's crash.
        spawned_ = spawn({.program = command.arguments.front(),
                          .command_line = to_command_line(command.arguments),
                          .environment = command.environment,
                          .streams = {nothing.get(), output_.writer.get(), errors_.writer.get()},
                          .creation_flags = CREATE_NO_WINDOW,
                          .job_limits = JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION});
        if (is_running()) {
            ResumeThread(spawned_.thread.get());
        } else {
            completion.errors = error_text(spawned_.error);
        }
        output_.writer = Handle();
        errors_.writer = Handle();
    }

    bool is_running() const { return process() != nullptr; }
    HANDLE process() const { return spawned_.process.get(); }

    /// The process marks the end, not its output: a grandchild may keep that open.
    void advance(Seconds elapsed) {
        const bool has_ended = WaitForSingleObject(process(), 0) == WAIT_OBJECT_0;
        collect(output_.take(), errors_.take(), elapsed);
        if (has_ended) {
            DWORD status = 0;
            GetExitCodeProcess(process(), &status);
            completion.end = is_crash(status) ? End::signalled : End::exited;
            completion.code = static_cast<int>(status);
        } else if (is_out_of_time()) {
            // The child is not waited for, as a thread that is stuck in a kernel driver may never
            // end.
            TerminateProcess(process(), ERROR_TIMEOUT);
            completion.end = End::timed_out;
        } else {
            return;
        }
        spawned_ = {};
    }

private:
    Pipe output_;
    Pipe errors_;
    Spawned spawned_;
};

std::string with_program_extension(const std::string& path) {
    if (is_executable(path)) return path;
    for (const char* extension : {".com", ".exe", ".bat", ".cmd"}) {
        if (is_file(path + extension)) return path + extension;
    }
    return {};
}

}  // namespace

std::vector<Completion> run_all(const std::vector<Command>& commands) {
    return monitor_children<Child>(commands, [](const std::vector<Child*>& running) {
        // An anonymous pipe cannot be waited for, so output is collected at each tick.
        constexpr DWORD tick_ms = 10;
        std::vector<HANDLE> processes;
        for (const Child* child : running) processes.push_back(child->process());
        WaitForMultipleObjects(static_cast<DWORD>(processes.size()), processes.data(), FALSE,
                               tick_ms);
    });
}

std::string find_program(const std::string& name, const Environment& environment) {
    if (name.empty()) return {};
    if (!is_bare_name(name)) {
        const auto program = with_program_extension(name);
        return program.empty() && exists(name) ? name : program;
    }
    // PowerShell never looks in the working directory and cmd does so first. Here it comes last.
    for (const auto& folder : windows_paths.split_list(environment.get("PATH") + ";.")) {
        auto program = with_program_extension(join(folder, name));
        if (!program.empty()) return program;
    }
    return {};
}

}  // namespace anycl::os
