// What Windows records of its display adapters, OpenCL drivers and DLL search, as plain values.
// Nothing here interprets them, so that all that does can be tested on any system.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace anycl::os {

struct RegistryValue {
    enum class Type { number, text, text_list, other };

    std::string name;
    Type type = Type::number;
    /// The value of a REG_DWORD. For other binary data, it is 1 unless all the bytes are zero.
    std::uint32_t number = 0;
    /// The text of a REG_SZ or an expanded REG_EXPAND_SZ, or the texts of a REG_MULTI_SZ.
    std::vector<std::string> texts;
};

using RegistryValues = std::vector<RegistryValue>;

struct DisplayAdapter {
    /// The adapter's name, such as "NVIDIA GeForce RTX 3080".
    std::string name;
    /// The driver's version, such as "31.0.15.5123".
    std::string version;
    /// The values OpenCLDriverName and OpenCLDriverNameWow, as far as the adapter's own key has
    /// them.
    RegistryValues drivers;
    /// The same values, from the adapter's software components.
    RegistryValues component_drivers;

    // The graphics kernel does not report the remaining fields.
    /// The instance id: "PCI\VEN_10DE&DEV_2206&SUBSYS_38901462&REV_A1\4&2283F625&0&0019".
    std::string instance;
    std::uint32_t bus = 0;
    /// The PCI device's number in the high half, and the function's in the low.
    std::uint32_t slot = 0;
    /// The kernel driver: "nvlddmkm".
    std::string service;
    /// Device Manager's error code, or 0.
    std::uint32_t problem = 0;
    bool needs_restart = false;
};

struct WindowsFolders {
    /// The Windows folder, such as "C:\Windows".
    std::string windows;
    /// The paths by which this process reaches System32 and SysWOW64. The latter is empty on
    /// 32-bit Windows.
    std::string system;
    std::string wow_system;
};

struct WindowsSetup {
    /// The edition, such as "Windows 10 Pro, build 19045".
    std::string description;
    WindowsFolders folders;
    /// Whether the process is a 32-bit one on 64-bit Windows.
    bool is_wow = false;
    bool is_elevated = false;

    /// The adapters as the graphics kernel lists them, in DXGI's order. Only this list works inside
    /// a container.
    std::vector<DisplayAdapter> kernel_adapters;
    /// The adapters as Device Manager lists them.
    std::vector<DisplayAdapter> adapters;
    /// The folder of Microsoft's package of Direct3D mapping layers, if it is installed.
    std::string mapping_layers;
    /// The keys below HKLM\SOFTWARE\Khronos\OpenCL, and Vendors as a 32-bit process sees it.
    RegistryValues vendors;
    RegistryValues wow_vendors;
    RegistryValues layers;
};

/// Reads the setup of the running Windows. On other systems the result is empty.
WindowsSetup windows_setup();

/// Returns whether the process runs above Windows' medium integrity level, as with "Run as
/// administrator".
bool is_elevated();

struct DllRules {
    WindowsFolders folders;
    /// The file names in the KnownDLLs key.
    std::vector<std::string> known_dlls;
    /// The value of SafeDllSearchMode.
    bool searches_safely = true;
};

/// Reads the DLL search rules of the running Windows. On other systems it returns nothing.
std::optional<DllRules> dll_rules();

}  // namespace anycl::os
