// Names the kernel of an expression graph after what it computes, for profilers and traces.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "array/expression/graph.hpp"

namespace anycl::engine {

/// A longer name would not fit a table, and PoCL also uses it as a file's name.
inline constexpr std::size_t max_kernel_name_length = 60;

/// Returns "anycl_" and each kind of operation once, in the order of evaluation: sin(a * x + y) is
/// anycl_multiply_add_sin. The names of the `reductions` that consume the graph come last, and
/// "etc" stands for the operations that do not fit.
///
/// No helper in a kernel's source may have such a name.
std::string kernel_name_of(std::span<const Node> nodes,
                           std::span<const std::string_view> reductions = {});

}  // namespace anycl::engine
