#include "os/windows/exceptions.hpp"

#include <array>
#include <charconv>

#include "os/process.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

const char* name_of_status(DWORD status) {
    // <ntstatus.h> has most of these, but does not go with <windows.h>.
    static constexpr std::pair<DWORD, const char*> names[] = {
        {0x40000015, "STATUS_FATAL_APP_EXIT"},
        {0x80000001, "STATUS_GUARD_PAGE_VIOLATION"},
        {0x80000002, "STATUS_DATATYPE_MISALIGNMENT"},
        {0x80000003, "STATUS_BREAKPOINT"},
        {0xC0000005, "STATUS_ACCESS_VIOLATION"},
        {0xC0000006, "STATUS_IN_PAGE_ERROR"},
        {0xC0000017, "STATUS_NO_MEMORY"},
        {0xC000001D, "STATUS_ILLEGAL_INSTRUCTION"},
        {0xC000007B, "STATUS_INVALID_IMAGE_FORMAT"},
        {0xC000008E, "STATUS_FLOAT_DIVIDE_BY_ZERO"},
        {0xC0000090, "STATUS_FLOAT_INVALID_OPERATION"},
        {0xC0000094, "STATUS_INTEGER_DIVIDE_BY_ZERO"},
        {0xC0000096, "STATUS_PRIVILEGED_INSTRUCTION"},
        {0xC00000FD, "STATUS_STACK_OVERFLOW"},
        {0xC0000135, "STATUS_DLL_NOT_FOUND"},
        {0xC0000139, "STATUS_ENTRYPOINT_NOT_FOUND"},
        {0xC000013A, "STATUS_CONTROL_C_EXIT"},
        {0xC0000142, "STATUS_DLL_INIT_FAILED"},
        {0xC0000374, "STATUS_HEAP_CORRUPTION"},
        {0xC0000409, "STATUS_STACK_BUFFER_OVERRUN"},
        {0xC0000602, "STATUS_FAIL_FAST_EXCEPTION"},
        {0xC06D007E, "a missing delay-loaded DLL"},
        {0xC06D007F, "a missing delay-loaded function"},
        {0xE06D7363, "an uncaught C++ exception"}};
    for (const auto& [known, name] : names) {
        if (known == status) return name;
    }
    return nullptr;
}

}  // namespace

bool is_crash(DWORD status) { return status >> 16 == 0xC000 || name_of_status(status) != nullptr; }

std::string signal_name(int number) {
    const auto status = static_cast<DWORD>(number);
    if (const char* name = name_of_status(status)) return name;
    std::array<char, 9> digits{};
    std::to_chars(digits.data(), &digits.back(), status, 16);
    return text::concat("exception 0x", digits.data());
}

}  // namespace anycl::os
