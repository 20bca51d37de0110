// The nearest that Windows comes to execve(): a child that gets this process's console, streams
// and Ctrl-C, and whose exit status becomes this one's.
#include <algorithm>
#include <cstdio>

#include "os/command_line.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/windows/exceptions.hpp"
#include "os/windows/preload.hpp"
#include "os/windows/spawn.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// The child shares the console, so it gets the event too, and decides.
BOOL WINAPI leave_to_child(DWORD) { return TRUE; }

bool is_batch_file(const std::string& path) {
    return folded(path).ends_with(".bat") || folded(path).ends_with(".cmd");
}

/// cmd interprets these characters even within quotation marks.
bool is_unsafe_for_cmd(const std::string& argument) {
    return argument.find_first_of("\"%\r\n") != std::string::npos;
}

}  // namespace

Attendance run_attended(const std::vector<std::string>& arguments, const Environment& environment,
                        const std::string& first_dll,
                        const std::function<Seconds(std::int64_t process)>& attend) {
    auto words = arguments;
    words.front() = text::replace_all(find_program(words.front(), environment), "/", "\\");
    if (words.front().empty()) return {{true, "there is no such program"}};
    // As with execve(), what the program starts may outlive it.
    SpawnRequest request{
        .program = words.front(),
        .command_line = to_command_line(words),
        .environment = environment,
        .streams = {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE),
                    GetStdHandle(STD_ERROR_HANDLE)},
        .job_limits = JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
    if (is_batch_file(request.program)) {
        if (std::ranges::any_of(words, is_unsafe_for_cmd))
            return {{false, "a batch file cannot be given a quotation mark, % or a line break"}};
        request.program = join(system_folder(), "cmd.exe");
        request.command_line =
            text::concat("cmd.exe /d /v:off /s /c \"", request.command_line, '"');
    }
    std::fflush(nullptr);
    SetConsoleCtrlHandler(leave_to_child, TRUE);
    // This folder comes before System32, and is handed down to the programs that the child starts.
    SetDllDirectoryW(first_dll.empty() ? nullptr : to_native_path(parent(first_dll)).c_str());
    const auto child = spawn(request);
    if (!child.process) return {{false, error_text(child.error)}};
    if (auto obstacle = first_dll.empty() ? "" : preload(child.process.get(), first_dll);
        !obstacle.empty()) {
        TerminateProcess(child.process.get(), 1);
        return {{.reason = std::move(obstacle), .refuses_dll = true}};
    }
    ResumeThread(child.thread.get());
    const DWORD process = GetProcessId(child.process.get());
    const auto pause = [&] { return static_cast<DWORD>(attend(process).count() * 1000); };
    while (WaitForSingleObject(child.process.get(), pause()) == WAIT_TIMEOUT) {
    }
    DWORD status = 1;
    GetExitCodeProcess(child.process.get(), &status);
    const auto end = is_crash(status) ? Completion::End::signalled : Completion::End::exited;
    return {.process = process, .completion = {end, static_cast<int>(status)}};
}

void end_like(const Completion& completion) {
    std::fflush(nullptr);
    ExitProcess(static_cast<UINT>(completion.code));
}

bool is_fault(int signal) { return static_cast<DWORD>(signal) != CONTROL_C_EXIT; }

StartFailure replace_process(const std::vector<std::string>& arguments,
                             const Environment& environment, const std::string& first_dll) {
    const auto idle = [](std::int64_t) { return std::chrono::hours(24); };
    auto attendance = run_attended(arguments, environment, first_dll, idle);
    if (attendance.process != 0) end_like(attendance.completion);
    return std::move(attendance.failure);
}

}  // namespace anycl::os
