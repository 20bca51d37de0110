// Whether the outputs of a user's scan can change its inputs.
#pragma once

#include <span>
#include <vector>

#include <anycl/array/scan_kernel.hpp>

#include "array/walk.hpp"

namespace anycl::engine {

/// What a scan's code does with an array.
struct ScanUse {
    bool feeds_input = false;
    bool is_written = false;
    /// Whether the input, and the output, touch no other element than `i`.
    bool input_is_local = false;
    bool output_is_local = false;
};

/// How outputs can change inputs.
enum class Interference { none, in_place, any };

/// Whether it assigns or uses an atomic, and so must run only once for each element.
bool input_has_effects(const CustomScan& scan);
/// For each parameter.
std::vector<ScanUse> scan_uses(const KernelParameters& parameters, const CustomScan& scan,
                               const KernelOptions& options);
/// In one call. The recipe's first parameters are those of the `uses`.
Interference interference(const std::vector<ScanUse>& uses, const Recipe& recipe,
                          std::span<const Binding> bindings);

}  // namespace anycl::engine
