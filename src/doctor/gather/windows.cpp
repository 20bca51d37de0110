// Builds the facts from the registry and the display adapters that Windows reports.
#include <algorithm>

#include <fmt/core.h>

#include "discovery/installation.hpp"
#include "discovery/windows_files.hpp"
#include "doctor/gather/parts.hpp"
#include "os/accounts.hpp"
#include "os/library_file.hpp"
#include "os/self.hpp"

namespace anycl::doctor {

System describe_windows(const discovery::Host& host) {
    const auto& windows = host.windows;
    System system{.kind = os::System::windows};
    system.description = windows.description;
    system.is_root = windows.is_elevated;
    system.is_wow = windows.is_wow;
    system.is_32_bit = windows.is_wow || windows.folders.wow_system.empty();
    system.user = os::user_name(os::user_id());
    system.has_system_loader = usual_windows_loader(host).has_value();
    for (const auto& [name, value] : host.ignored.variables()) {
        if (affects_opencl(name)) system.ignored_variables[name] = value;
    }
    if (!discovery::is_standalone()) {
        system.own_files = {discovery::find_own_file(discovery::loader_file),
                            discovery::find_own_file(discovery::helper_file)};
    }
    if (std::ranges::count(system.own_files, "") > 0) system.own_files.clear();
    if (!windows.folders.wow_system.empty()) {
        for (const auto& value : windows.is_wow ? windows.vendors : windows.wow_vendors)
            system.other_size_drivers.push_back(value.name);
    }
    return system;
}

Hardware windows_hardware(const os::WindowsSetup& windows) {
    constexpr std::uint32_t display_controller = 0x0300;
    Hardware hardware;
    for (const auto& adapter : windows.adapters) {
        // The adapters of a remote desktop or a USB dock are not on the PCI bus, and cannot
        // compute.
        if (discovery::pci_vendor_of(adapter) == 0) continue;
        hardware.pci.push_back({.address = fmt::format("0000:{:02x}:{:02x}.{:x}", adapter.bus,
                                                       adapter.slot >> 16, adapter.slot & 0xFFFF),
                                .vendor = discovery::pci_vendor_of(adapter),
                                .device = discovery::pci_device_of(adapter),
                                .pci_class = display_controller,
                                .driver = adapter.service,
                                .name = adapter.name,
                                .instance = adapter.instance,
                                .problem = adapter.problem,
                                .needs_restart = adapter.needs_restart});
    }
    return hardware;
}

std::optional<binary::Module> usual_windows_loader(discovery::Host host) {
    // Programs search PATH even when they are elevated.
    host.windows.is_elevated = false;
    const auto own = discovery::find_own_file(discovery::loader_file);
    std::vector<binary::Copy> copies;
    for (const auto& path : discovery::dlls_named("OpenCL.dll", host)) {
        const auto is_it = [&path](const auto& copy) { return os::is_same_file(copy.path, path); };
        const bool is_loadable =
            os::inspect_library(path).state == os::LibraryFile::State::loadable;
        // The command's own folder is often on PATH, and its DLL is not counted as a shadowed copy.
        if (!is_loadable || std::ranges::any_of(copies, is_it) ||
            (!copies.empty() && os::is_same_file(path, own)))
            continue;
        const bool is_systems = os::parent(path) == discovery::system_folder(host.windows);
        copies.push_back(
            {path, is_systems ? binary::FoundBy::system_folder : binary::FoundBy::path});
    }
    if (copies.empty()) return std::nullopt;
    return binary::Module{"OpenCL.dll", copies.front(), {copies.begin() + 1, copies.end()}};
}

}  // namespace anycl::doctor
