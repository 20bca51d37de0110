// How `anycl selftest`, the child in which --thorough runs the array engine, reports to the doctor.
#pragma once

namespace anycl::doctor::selftest_record {

/// The device's version, then the driver's.
inline constexpr const char* versions = "versions";
/// The shape of the kernels, then the version of the group operations.
inline constexpr const char* kernels = "kernels";
/// What is about to be computed.
inline constexpr const char* step = "step";
/// The outcome of the next of the checks that the child was given, then its detail.
inline constexpr const char* result = "result";

}  // namespace anycl::doctor::selftest_record
