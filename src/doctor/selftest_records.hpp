// The records with which `anycl selftest`, the child process of --thorough, reports to the doctor.
#pragma once

namespace anycl::doctor::selftest_record {

/// Holds the device's version, then the driver's.
inline constexpr const char* versions = "versions";
/// Holds the kernel variant, then the version of the group operations.
inline constexpr const char* kernels = "kernels";
/// Describes the computation that is about to start.
inline constexpr const char* step = "step";
/// Holds the outcome of the child's next check, then the detail.
inline constexpr const char* result = "result";

}  // namespace anycl::doctor::selftest_record
