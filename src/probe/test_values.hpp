// The input of test_kernel.cl, and the check of its output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace anycl::probe {

inline constexpr std::size_t test_work_items = 1024;

/// Returns the kernel's input, which has the same size as its output.
std::vector<std::uint32_t> test_input();

/// Describes the first element of `output` that OpenCL does not allow, or returns an empty string.
std::string first_wrong_value(const std::vector<std::uint32_t>& input,
                              const std::vector<std::uint32_t>& output);

}  // namespace anycl::probe
