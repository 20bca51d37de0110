// Lists of Windows' own DLLs, for when no copy of Windows is at hand. Names are in lower case.
#pragma once

#include <string_view>

namespace anycl::binary {

/// Returns whether Windows 10 takes this DLL from its system folder, whatever other copies exist.
bool is_known_dll(std::string_view name);
/// Returns whether every desktop Windows 10 has this DLL. OpenCL.dll is not one of them, as it
/// comes with a driver.
bool is_part_of_windows(std::string_view name);
/// Returns whether the DLL belongs to a Visual C++ runtime, which most machines have and Windows
/// does not bring.
bool is_visual_cpp_runtime(std::string_view name);

}  // namespace anycl::binary
