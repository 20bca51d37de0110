// Where a driver's DLL may lie on Windows. The working folder is never among the places.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "discovery/host.hpp"

namespace anycl::discovery {

/// System32, or SysWOW64 for a 32-bit process.
const std::string& system_folder(const os::WindowsSetup& windows);

/// The files that a name in the registry, a manifest or a variable may mean, the likeliest first.
std::vector<std::string> dlls_named(const std::string& name, const Host& host);

/// The copy in the system folder, and then the newest few of those in the DriverStore.
std::vector<std::string> installed_dlls(const std::string& file, const os::WindowsSetup& windows);

/// The PCI vendor and device ids in an adapter's instance id. Zero for one that is not on that bus.
std::uint32_t pci_vendor_of(const os::DisplayAdapter& adapter);
std::uint32_t pci_device_of(const os::DisplayAdapter& adapter);

}  // namespace anycl::discovery
