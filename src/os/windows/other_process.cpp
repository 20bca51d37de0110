#include "os/other_process.hpp"

#include "os/windows/win32.hpp"

// This header needs <windows.h> first.
#include <psapi.h>

namespace anycl::os {

Outcome<std::vector<std::string>> modules_of_process(int id) {
    const Handle process(
        OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, static_cast<DWORD>(id)));
    if (!process && GetLastError() == ERROR_INVALID_PARAMETER) return {.error = "does not exist"};
    if (!process) return {.error = "cannot be read: " + error_text()};

    std::vector<HMODULE> modules;
    DWORD needed = 256 * sizeof(HMODULE);
    while (needed > modules.size() * sizeof(HMODULE)) {
        modules.resize(needed / sizeof(HMODULE));
        if (!K32EnumProcessModulesEx(process.get(), modules.data(), needed, &needed,
                                     LIST_MODULES_ALL))
            return {.error = "cannot be read: " + error_text()};
    }
    modules.resize(needed / sizeof(HMODULE));

    std::vector<std::string> paths;
    for (HMODULE module : modules) {
        // The call cuts a long path short without saying so.
        std::wstring path(32'768, L'\0');
        path.resize(K32GetModuleFileNameExW(process.get(), module, path.data(), 32'768));
        if (!path.empty()) paths.push_back(from_native_path(path));
    }
    if (paths.empty()) return {.error = "has ended, or has not started yet"};
    return {paths};
}

}  // namespace anycl::os
