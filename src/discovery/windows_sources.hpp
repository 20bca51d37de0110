// Where Windows registers drivers and layers, as the cl_khr_icd extension lays it down.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "discovery/sources.hpp"

namespace anycl::discovery {

/// The name of the registry value with which a display adapter names its driver.
inline constexpr std::string_view adapter_value = "OpenCLDriverName";
/// This mark is put in a source's name if that value is a list, which older loaders cannot read.
inline constexpr std::string_view list_mark = "(REG_MULTI_SZ)";
inline constexpr std::string_view mapping_layers_package = "Microsoft.D3DMappingLayers";

/// Returns the path of the Vendors key, spelt so that a 64-bit `reg` reaches it.
std::string vendors_key(bool is_wow);

/// Returns the adapters' drivers, the Direct3D mapping layer, and the entries of the Vendors key.
std::vector<Source> windows_sources(const os::WindowsSetup& windows);

/// Returns the entries of the Layers key, lowest priority first.
std::vector<Source> windows_layer_sources(const os::WindowsSetup& windows);

}  // namespace anycl::discovery
