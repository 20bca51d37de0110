#include "os/windows_setup.hpp"

namespace anycl::os {

WindowsSetup windows_setup() { return {}; }

bool is_elevated() { return false; }

std::optional<DllRules> dll_rules() { return std::nullopt; }

}  // namespace anycl::os
