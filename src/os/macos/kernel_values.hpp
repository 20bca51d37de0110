// The values that `sysctl` prints. One that the kernel lacks is empty, or 0.
#pragma once

#include <array>
#include <string>

#include <sys/sysctl.h>

namespace anycl::os {

inline std::string kernel_text(const char* name) {
    std::array<char, 256> text{};
    std::size_t size = text.size() - 1;
    return sysctlbyname(name, text.data(), &size, nullptr, 0) == 0 ? text.data() : "";
}

inline int kernel_number(const char* name) {
    int number = 0;
    std::size_t size = sizeof number;
    return sysctlbyname(name, &number, &size, nullptr, 0) == 0 ? number : 0;
}

}  // namespace anycl::os
