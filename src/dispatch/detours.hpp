// The reasons why a call cannot go straight to the driver whose table its handle points to. They
// share one byte, so that a process with none of them pays for a single test.
#pragma once

#include <atomic>
#include <cstdint>

namespace anycl::dispatch {

enum class Detour : std::uint8_t {
    /// There are layers, or nobody has looked for them yet.
    layers = 1,
    /// No handle has come yet, and the first may be a direct driver's from outside anycl.
    first_handle = 2,
    /// All handles are a direct driver's.
    direct_driver = 4,
};

namespace detail {
[[gnu::visibility("hidden")]] extern std::atomic<std::uint8_t> detours;
}

inline bool has_detours() { return detail::detours.load(std::memory_order_relaxed) != 0; }

inline bool has_detour(Detour detour) {
    return (detail::detours.load(std::memory_order_relaxed) & static_cast<int>(detour)) != 0;
}

inline void set_detour(Detour detour, bool is_needed) {
    const auto bit = static_cast<std::uint8_t>(detour);
    if (is_needed) {
        detail::detours |= bit;
    } else {
        detail::detours &= static_cast<std::uint8_t>(~bit);
    }
}

}  // namespace anycl::dispatch
