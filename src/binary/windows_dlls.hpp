// What is known of Windows without a copy of it. Names are in lower case.
#pragma once

#include <string_view>

namespace anycl::binary {

/// Whether Windows 10 takes this DLL from its system folder, whatever other copies there are.
bool is_known_dll(std::string_view name);
/// Whether every desktop Windows 10 has this DLL. OpenCL.dll comes with a driver, and is not one.
bool is_part_of_windows(std::string_view name);
/// Whether it belongs to a Visual C++ runtime, which most machines have and Windows does not bring.
bool is_visual_cpp_runtime(std::string_view name);

}  // namespace anycl::binary
