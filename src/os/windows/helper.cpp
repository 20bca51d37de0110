#include "os/helper.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include <io.h>

#include "os/windows/exceptions.hpp"

namespace anycl::os {
namespace {

constinit HANDLE parent_channel = nullptr;
/// The last fault since the last record, handled or not.
constinit std::atomic<DWORD> last_fault{0};

LONG WINAPI note_fault(EXCEPTION_POINTERS* exception) {
    const DWORD code = exception->ExceptionRecord->ExceptionCode;
    // A C++ exception is not a sign of trouble.
    if (code >> 28 == 0xC && is_crash(code)) last_fault = code;
    return EXCEPTION_CONTINUE_SEARCH;
}

/// Ends the process before error reporting or a debugger can hold it up.
LONG WINAPI end_at_once(EXCEPTION_POINTERS* exception) {
    const DWORD code = exception->ExceptionRecord->ExceptionCode;
    if (is_crash(code)) TerminateProcess(GetCurrentProcess(), code);
    // GCC's runtime learns in this way that one of its exceptions has no handler.
    constexpr DWORD gcc_throw = 0x20474343;
    return code == gcc_throw ? EXCEPTION_CONTINUE_EXECUTION : EXCEPTION_EXECUTE_HANDLER;
}

}  // namespace

void become_helper() {
    DuplicateHandle(GetCurrentProcess(), GetStdHandle(STD_OUTPUT_HANDLE), GetCurrentProcess(),
                    &parent_channel, 0, FALSE, DUPLICATE_SAME_ACCESS);
    // The first call is for this C runtime, and the second for those that drivers bring.
    _dup2(2, 1);
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    // Otherwise a crashing driver's last output would be lost in the buffer.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::setvbuf(stderr, nullptr, _IONBF, 0);

    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    _set_error_mode(_OUT_TO_STDERR);
    AddVectoredExceptionHandler(0, note_fault);
    SetUnhandledExceptionFilter(end_at_once);
    ULONG room_for_handlers = 64 << 10;
    SetThreadStackGuarantee(&room_for_handlers);
    // Takes the working directory out of the search for what drivers load themselves.
    SetDllDirectoryW(L"");
}

void write_to_parent(std::string_view bytes) {
    last_fault = 0;
    write_all(parent_channel, bytes);
}

void watch_variables(void (*)(const char*)) {}

void watch_files(void (*)(const char*, int)) {}

void die_of_caught_crash() {
    if (last_fault != 0) TerminateProcess(GetCurrentProcess(), last_fault);
}

std::map<std::string, std::uintptr_t> signal_handlers() { return {}; }

}  // namespace anycl::os
