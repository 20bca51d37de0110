#pragma once

#include <stdexcept>

namespace anycl::cli {

inline constexpr int exit_ok = 0;
/// The command did its job, and the device, file or kernel that it examined does not work.
inline constexpr int exit_fault_found = 1;
inline constexpr int exit_usage_error = 2;

/// Ends the command with "anycl: message" on standard error and the status `exit_usage_error`.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace anycl::cli
