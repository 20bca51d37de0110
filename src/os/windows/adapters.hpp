// The parts of windows_setup().
#pragma once

#include <string>
#include <vector>

#include <windows.h>

#include "os/windows_setup.hpp"

namespace anycl::os {

inline constexpr const wchar_t* driver_value_names[] = {L"OpenCLDriverName",
                                                        L"OpenCLDriverNameWow"};

/// Lists the adapters through the configuration manager.
std::vector<DisplayAdapter> present_adapters();

/// Lists the adapters through D3DKMT, which finds none before Windows 10 version 1803.
std::vector<DisplayAdapter> kernel_adapters();

/// Returns the folder of this user's first app package of a family, or an empty string.
std::string package_folder(const wchar_t* family);

/// Returns a function that some releases of Windows lack, or whose DLL is costly to link, or null
/// if it is absent. The DLL comes from System32 alone, and stays loaded.
template <typename Function>
Function system_function(const wchar_t* dll, const char* name) {
    const HMODULE module = LoadLibraryExW(dll, nullptr, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!module) return nullptr;
    return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

}  // namespace anycl::os
