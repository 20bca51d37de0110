#include "os/windows_setup.hpp"

namespace anycl::os {

std::optional<WindowsSetup> windows_setup() { return std::nullopt; }

bool is_elevated() { return false; }

std::optional<DllRules> dll_rules() { return std::nullopt; }

}  // namespace anycl::os
