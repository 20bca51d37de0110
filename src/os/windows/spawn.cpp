#include "os/windows/spawn.hpp"

#include <vector>

namespace anycl::os {
namespace {

std::wstring environment_block(const Environment& environment) {
    std::wstring block;
    for (const auto& entry : environment.entries()) block += to_utf16(entry) + L'\0';
    // With the string's own end, even an empty block has the two zeros that it needs.
    return block + L'\0';
}

/// The list of handles that a child inherits. Without it, the child would inherit whatever the host
/// has open, such as the end of a pipe that someone waits to see closed.
class Inheritance {
public:
    explicit Inheritance(const std::array<HANDLE, 3>& streams) {
        for (std::size_t i = 0; i < streams.size(); ++i) {
            if (streams[i] && streams[i] != INVALID_HANDLE_VALUE &&
                DuplicateHandle(GetCurrentProcess(), streams[i], GetCurrentProcess(),
                                copies_[i].receive(), 0, TRUE, DUPLICATE_SAME_ACCESS)) {
                listed_.push_back(copies_[i].get());
            }
        }
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
        storage_.resize(size);
        InitializeProcThreadAttributeList(attributes(), 1, 0, &size);
        is_listed_ = !listed_.empty() &&
                     UpdateProcThreadAttribute(attributes(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                               listed_.data(), listed_.size() * sizeof(HANDLE),
                                               nullptr, nullptr);
    }
    ~Inheritance() { DeleteProcThreadAttributeList(attributes()); }
    Inheritance(const Inheritance&) = delete;
    Inheritance& operator=(const Inheritance&) = delete;

    bool has_handles() const { return is_listed_; }

    STARTUPINFOEXW startup_info() {
        return {.StartupInfo = {.cb = sizeof(STARTUPINFOEXW),
                                .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                .hStdInput = copies_[0].get(),
                                .hStdOutput = copies_[1].get(),
                                .hStdError = copies_[2].get()},
                .lpAttributeList = attributes()};
    }

private:
    LPPROC_THREAD_ATTRIBUTE_LIST attributes() {
        return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
    }

    std::array<Handle, 3> copies_;
    std::vector<HANDLE> listed_;
    std::vector<char> storage_;
    bool is_listed_ = false;
};

Handle make_job(DWORD limits) {
    Handle job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION settings{};
    settings.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | limits;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &settings,
                            sizeof settings);
    return job;
}

}  // namespace

Spawned spawn(const SpawnRequest& request) {
    auto line = to_utf16(request.command_line);
    auto block = environment_block(request.environment);
    const auto program = to_native_path(request.program);
    Inheritance inheritance(request.streams);
    auto startup = inheritance.startup_info();
    PROCESS_INFORMATION created{};
    const NoDialogs quiet;
    // The child starts suspended, so that it can start nothing before it is in the job.
    if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, inheritance.has_handles(),
                        request.creation_flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT |
                            EXTENDED_STARTUPINFO_PRESENT,
                        block.data(), nullptr, &startup.StartupInfo, &created)) {
        return {GetLastError()};
    }
    Spawned child{0, Handle(created.hProcess), Handle(created.hThread),
                  make_job(request.job_limits)};
    // A sandbox's job may forbid this. The child can then still be ended, but not its own children.
    AssignProcessToJobObject(child.job.get(), child.process.get());
    return child;
}

}  // namespace anycl::os
