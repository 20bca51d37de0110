// What test_kernel.cl is given, and what it must answer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace anycl::probe {

inline constexpr std::size_t test_work_items = 1024;

/// It has the size of the output too.
std::vector<std::uint32_t> test_input();

/// Describes the first element of `output` that OpenCL does not allow. Empty if there is none.
std::string first_wrong_value(const std::vector<std::uint32_t>& input,
                              const std::vector<std::uint32_t>& output);

}  // namespace anycl::probe
