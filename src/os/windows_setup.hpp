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
    /// Of a REG_DWORD. For other bytes, 1 unless they are all zero.
    std::uint32_t number = 0;
    /// The one of a REG_SZ or an expanded REG_EXPAND_SZ, or those of a REG_MULTI_SZ.
    std::vector<std::string> texts;
};

using RegistryValues = std::vector<RegistryValue>;

struct DisplayAdapter {
    /// "NVIDIA GeForce RTX 3080".
    std::string name;
    /// The driver's release: "31.0.15.5123".
    std::string version;
    /// Those of OpenCLDriverName and OpenCLDriverNameWow that its own key has.
    RegistryValues drivers;
    /// The same, from the software components below it.
    RegistryValues component_drivers;

    // The graphics kernel does not tell the rest.
    /// "PCI\VEN_10DE&DEV_2206&SUBSYS_38901462&REV_A1\4&2283F625&0&0019".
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
    /// "C:\Windows".
    std::string windows;
    /// The paths by which this process reaches System32 and SysWOW64. The latter is empty on
    /// 32-bit Windows.
    std::string system;
    std::string wow_system;
};

struct WindowsSetup {
    /// "Windows 10 Pro, build 19045".
    std::string description;
    WindowsFolders folders;
    /// Whether the process is a 32-bit one on 64-bit Windows.
    bool is_wow = false;
    bool is_elevated = false;

    /// As the graphics kernel lists them, in DXGI's order. Only it works inside a container.
    std::vector<DisplayAdapter> kernel_adapters;
    /// As Device Manager lists them.
    std::vector<DisplayAdapter> adapters;
    /// The folder of Microsoft's package of Direct3D mapping layers, if it is installed.
    std::string mapping_layers;
    /// The keys below HKLM\SOFTWARE\Khronos\OpenCL, and Vendors as a 32-bit process sees it.
    RegistryValues vendors;
    RegistryValues wow_vendors;
    RegistryValues layers;
};

/// Empty on other systems.
WindowsSetup windows_setup();

/// Whether the process runs above Windows' medium integrity level, as "Run as administrator" does.
bool is_elevated();

struct DllRules {
    WindowsFolders folders;
    /// The file names in the KnownDLLs key.
    std::vector<std::string> known_dlls;
    /// SafeDllSearchMode.
    bool searches_safely = true;
};

/// Empty on other systems.
std::optional<DllRules> dll_rules();

}  // namespace anycl::os
