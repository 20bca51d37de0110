// Finds a driver's DLL on Windows. The working folder is never searched.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "discovery/host.hpp"

namespace anycl::discovery {

/// Returns System32, or SysWOW64 for a 32-bit process.
const std::string& system_folder(const os::WindowsSetup& windows);

/// Returns the files that a name in the registry, a manifest or a variable may mean, the likeliest
/// first.
std::vector<std::string> dlls_named(const std::string& name, const Host& host);

/// Returns the copy in the system folder, and then the newest few copies in the DriverStore.
std::vector<std::string> installed_dlls(const std::string& file, const os::WindowsSetup& windows);

/// These return the PCI ids in an adapter's instance id, or 0 if it is not a PCI device.
std::uint32_t pci_vendor_of(const os::DisplayAdapter& adapter);
std::uint32_t pci_device_of(const os::DisplayAdapter& adapter);

}  // namespace anycl::discovery
