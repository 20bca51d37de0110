// Assembles the math functions that a CPU's compiler can vectorise, from the simd_*.cl files.
#pragma once

#include <string>
#include <string_view>

namespace anycl::engine {

/// Returns the source that must precede `code`. It gives ANYCL_MATH(name) its meaning, which
/// without `allows_simd` is always the driver's function.
std::string simd_source_for(std::string_view code, bool allows_simd);

}  // namespace anycl::engine
