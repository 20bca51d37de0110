#pragma once

#include <stdexcept>

namespace anycl::cli {

inline constexpr int all_well = 0;
/// The command did its job, and what it examined does not work.
inline constexpr int fault_found = 1;
inline constexpr int wrong_call = 2;

/// Ends the command with "anycl: message" on standard error and the status `wrong_call`.
class WrongCall : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace anycl::cli
