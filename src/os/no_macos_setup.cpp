// macos_setup.hpp on every system but macOS.
#include "os/macos_setup.hpp"

namespace anycl::os {

MacosSetup macos_setup() { return {}; }

bool is_translated(std::optional<int>) { return false; }

}  // namespace anycl::os
