#include "os/macos_setup.hpp"

#include <array>

#include "os/macos/kernel_values.hpp"

namespace anycl::os {

MacosSetup macos_setup() {
    return {kernel_text("kern.osproductversion"), kernel_number("hw.optional.arm64") == 1};
}

bool is_translated(std::optional<int> id) {
    if (!id) return kernel_number("sysctl.proc_translated") == 1;
    // For a process that does not exist, the call succeeds and writes nothing.
    std::array name{CTL_KERN, KERN_PROC, KERN_PROC_PID, *id};
    kinfo_proc process{};
    std::size_t size = sizeof process;
    return sysctl(name.data(), name.size(), &process, &size, nullptr, 0) == 0 &&
           (process.kp_proc.p_flag & P_TRANSLATED) != 0;
}

}  // namespace anycl::os
