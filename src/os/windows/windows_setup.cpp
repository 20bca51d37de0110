#include "os/windows_setup.hpp"

#include "os/paths.hpp"
#include "os/windows/adapters.hpp"
#include "os/windows/registry.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

constexpr const wchar_t* vendors_path = LR"(SOFTWARE\Khronos\OpenCL\Vendors)";

bool runs_under_wow() {
    BOOL is_wow = FALSE;
    return IsWow64Process(GetCurrentProcess(), &is_wow) && is_wow;
}

/// The folders are not taken from SystemRoot, which the caller can set.
WindowsFolders find_windows_folders() {
    WindowsFolders folders{to_utf8(fetch_text(GetSystemWindowsDirectoryW))};
    folders.system = join(folders.windows, runs_under_wow() ? "Sysnative" : "System32");
    if (runs_under_wow() || sizeof(void*) == 8)
        folders.wow_system = join(folders.windows, "SysWOW64");
    return folders;
}

/// Windows 11 still calls itself 10 here, and only its build tells it apart.
std::string describe_release() {
    const RegistryKey key(LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)");
    const auto build = first_text(key.value(L"CurrentBuildNumber"));
    auto name = first_text(key.value(L"ProductName"));
    if (text::parse<int>(build) >= 22000)
        name = text::replace_all(name, "Windows 10", "Windows 11");
    return text::concat(name, ", build ", build);
}

}  // namespace

WindowsSetup windows_setup() {
    return WindowsSetup{
        .description = describe_release(),
        .folders = find_windows_folders(),
        .is_wow = runs_under_wow(),
        .is_elevated = is_elevated(),
        .kernel_adapters = kernel_adapters(),
        .adapters = present_adapters(),
        .mapping_layers = package_folder(L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe"),
        .vendors = RegistryKey(vendors_path, KEY_WOW64_64KEY).values(),
        .wow_vendors = RegistryKey(vendors_path, KEY_WOW64_32KEY).values(),
        .layers = RegistryKey(LR"(SOFTWARE\Khronos\OpenCL\Layers)").values()};
}

bool is_elevated() {
    Handle token;
    struct {
        TOKEN_MANDATORY_LABEL head;
        BYTE sid[SECURITY_MAX_SID_SIZE];
    } label{};
    DWORD size = 0;
    // A process that cannot tell takes the safer answer.
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, token.receive()) ||
        !GetTokenInformation(token.get(), TokenIntegrityLevel, &label, sizeof label, &size))
        return true;
    PSID sid = label.head.Label.Sid;
    return *GetSidSubAuthority(sid, *GetSidSubAuthorityCount(sid) - 1U) >=
           SECURITY_MANDATORY_HIGH_RID;
}

std::optional<DllRules> dll_rules() {
    DllRules rules{find_windows_folders()};
    const RegistryKey known(LR"(SYSTEM\CurrentControlSet\Control\Session Manager\KnownDLLs)");
    for (const auto& value : known.values()) rules.known_dlls.push_back(first_text(value));
    const auto mode = RegistryKey(LR"(SYSTEM\CurrentControlSet\Control\Session Manager)")
                          .value(L"SafeDllSearchMode");
    rules.searches_safely = !mode || mode->type != RegistryValue::Type::number || mode->number != 0;
    return rules;
}

}  // namespace anycl::os
