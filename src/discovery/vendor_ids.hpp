// The values of CL_DEVICE_VENDOR_ID. A vendor that has a PCI vendor id uses that.
#pragma once

#include <cstdint>

namespace anycl::discovery::vendor {

inline constexpr std::uint32_t unknown = 0;
inline constexpr std::uint32_t amd = 0x1002;
inline constexpr std::uint32_t arm = 0x13b5;
inline constexpr std::uint32_t imagination = 0x1010;
inline constexpr std::uint32_t intel = 0x8086;
inline constexpr std::uint32_t nvidia = 0x10de;
inline constexpr std::uint32_t qualcomm = 0x5143;
inline constexpr std::uint32_t vivante = 0x10002;

}  // namespace anycl::discovery::vendor
