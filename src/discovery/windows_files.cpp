#include "discovery/windows_files.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

/// The DriverStore keeps every release that was ever installed, and each costs a probe.
constexpr std::size_t most_stored_copies = 3;

std::uint32_t id_after(std::string_view key, const os::DisplayAdapter& adapter) {
    const auto instance = text::lower(adapter.instance);
    const auto at = instance.find(key);
    if (!instance.starts_with("pci\\") || at == std::string::npos) return 0;
    return text::parse<std::uint32_t>(instance.substr(at + key.size(), 4), 16).value_or(0);
}

std::string system32_in(const os::WindowsSetup& windows) {
    return os::join(windows.folders.windows, "System32");
}

/// Windows turns a 32-bit process's System32 into SysWOW64, except for the DriverStore. The doctor
/// asks on behalf of such a process, and so cannot leave that to Windows.
std::string redirected(const std::string& path, const os::WindowsSetup& windows) {
    const auto folder = text::lower(os::parent(path));
    if (!windows.is_wow || folder != text::lower(system32_in(windows))) return path;
    return os::join(windows.folders.wow_system, os::file_name(path));
}

}  // namespace

const std::string& system_folder(const os::WindowsSetup& windows) {
    return windows.is_wow ? windows.folders.wow_system : windows.folders.system;
}

std::vector<std::string> dlls_named(const std::string& name, const Host& host) {
    const auto& windows = host.windows;
    // LoadLibrary adds the extension to a name that has none.
    const auto file = text::contains(os::file_name(name), ".") ? name : name + ".dll";
    if (os::is_absolute(name)) return {redirected(file, windows)};
    if (!os::is_bare_name(name)) return {};
    std::vector<std::string> paths{system_folder(windows), windows.folders.windows};
    if (!windows.is_elevated) {
        for (auto& folder : host.paths_in("PATH")) paths.push_back(std::move(folder));
    }
    std::erase_if(paths, [](const std::string& folder) { return !os::is_absolute(folder); });
    for (auto& path : paths) path = os::join(path, file);
    return paths;
}

std::vector<std::string> installed_dlls(const std::string& file, const os::WindowsSetup& windows) {
    const auto store = os::join(os::join(system32_in(windows), "DriverStore"), "FileRepository");
    std::vector<std::string> paths;
    for (const auto& name : os::list_folder(store).value) {
        const auto package = os::join(store, name);
        // AMD's packages keep their files one level down, in a folder named after the build.
        auto folders =
            file.starts_with("amd") ? os::find_matches(package, "B*") : std::vector<std::string>();
        folders.push_back(package);
        for (const auto& folder : folders) {
            if (auto path = os::join(folder, file); os::is_file(path)) paths.push_back(path);
        }
    }
    std::ranges::stable_sort(paths, std::greater(), [](const std::string& path) {
        return os::status(path).value_or(os::FileStatus{}).modified_ns;
    });
    paths.resize(std::min(paths.size(), most_stored_copies));
    if (auto path = os::join(system_folder(windows), file); os::is_file(path))
        paths.insert(paths.begin(), std::move(path));
    return paths;
}

std::uint32_t pci_vendor_of(const os::DisplayAdapter& adapter) { return id_after("ven_", adapter); }

std::uint32_t pci_device_of(const os::DisplayAdapter& adapter) { return id_after("dev_", adapter); }

}  // namespace anycl::discovery
