#include "os/self.hpp"

#include <algorithm>
#include <cwchar>

#include "os/command_line.hpp"
#include "os/windows/win32.hpp"

namespace anycl::os {
namespace {

bool is_readable(const void* address) {
    MEMORY_BASIC_INFORMATION region{};
    if (VirtualQuery(address, &region, sizeof region) != 0 && region.State == MEM_COMMIT)
        return (region.Protect & (PAGE_NOACCESS | PAGE_GUARD | PAGE_EXECUTE)) == 0;
    // Under Wine, a driver may live in memory that VirtualQuery knows nothing of. A trial read does
    // no harm here, where it cannot spring a guard page.
    return !IsBadReadPtr(address, 1);
}

}  // namespace

Environment current_environment() {
    std::vector<std::string> entries;
    wchar_t* block = GetEnvironmentStringsW();
    for (const wchar_t* entry = block; entry && *entry; entry += std::wcslen(entry) + 1)
        entries.push_back(to_utf8(entry));
    if (block) FreeEnvironmentStringsW(block);
    return Environment(entries);
}

std::vector<std::string> program_arguments(int, const char* const*) {
    return from_command_line(to_utf8(GetCommandLineW()));
}

bool is_privileged() { return false; }

std::int64_t process_id() { return GetCurrentProcessId(); }

std::string program_path() { return module_path(nullptr); }

std::string boot_id() {
    DWORD count = 0;
    DWORD size = sizeof count;
    RegGetValueW(
        HKEY_LOCAL_MACHINE,
        LR"(SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management\PrefetchParameters)",
        L"BootId", RRF_RT_REG_DWORD, nullptr, &count, &size);
    return std::to_string(count);
}

void on_fork_in_child(void (*)()) {}

void set_variable(const std::string& name, const std::string& value) {
    _wputenv_s(to_utf16(name).c_str(), to_utf16(value).c_str());
}

bool before_exit(void (*)()) { return false; }

std::size_t readable_size(const void* address, std::size_t size) {
    constexpr std::uintptr_t page = 4096;
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    std::size_t readable = 0;
    while (readable < size && is_readable(reinterpret_cast<const void*>(start + readable)))
        readable += page - (start + readable) % page;
    return std::min(readable, size);
}

}  // namespace anycl::os
