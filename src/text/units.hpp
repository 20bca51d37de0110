// Sizes and times for people. This is a header alone, because the loader does without fmt.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include <fmt/core.h>

#include "text/strings.hpp"

namespace anycl::text {

/// Returns a text such as "1.5 MiB".
inline std::string binary_size(std::uint64_t bytes) {
    if (bytes < 1024) return counted(static_cast<std::size_t>(bytes), "byte");
    constexpr std::array names{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double size = static_cast<double>(bytes) / 1024;
    std::size_t step = 0;
    for (; size >= 1024; ++step) size /= 1024;
    return fmt::format("{:.4g} {}", size, names.at(step));
}

/// Returns a text such as "12.3 ms".
inline std::string duration(double seconds) {
    if (seconds >= 999.5) return fmt::format("{:.0f} s", seconds);
    if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
    if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
    return fmt::format("{:.3g} us", seconds * 1e6);
}

}  // namespace anycl::text
