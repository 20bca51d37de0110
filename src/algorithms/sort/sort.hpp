// The stable sort under all others.
#pragma once

#include <cstdint>

#include "array/device/tuning.hpp"
#include "array/types.hpp"

namespace anycl::engine {

/// Sorts along the last axis. The arrays have one shape, and the two results are new and
/// contiguous.
struct SortArgs {
    /// Booleans, integers or reals.
    Array keys;
    Array sorted_keys;
    /// They move with the keys. If null, each key's position in its row does.
    Array values = {};
    /// Null if only the keys are wanted. Its type must satisfy can_carry().
    Array sorted_values = {};
    /// How many of an integer key's low bits count. A sign counts only if all do.
    std::int64_t key_bits = 64;
};

constexpr bool can_carry(DType dtype) { return dtype.size() <= 8 && dtype.kind() < Kind::complex; }

void sort_rows(const SortArgs& args);
/// With other numbers than the device's own, to tune or test them.
void sort_rows(const SortArgs& args, const Tuning& tuning);

/// `values[..., positions[..., k]]`, for contiguous positions that are known to be in range.
Array permuted(const Array& values, const Array& positions);

}  // namespace anycl::engine
