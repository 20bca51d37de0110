// The stable sort on which sort(), argsort(), unique() and the others are built.
#pragma once

#include <cstdint>

#include "array/device/tuning.hpp"
#include "array/types.hpp"

namespace anycl::engine {

/// These are the arrays of a sort along the last axis. All have one shape, and the two results must
/// be new and contiguous.
struct SortArgs {
    /// The keys are booleans, integers or reals.
    Array keys;
    Array sorted_keys;
    /// The values move with the keys. If this array is null, the values are the keys' positions in
    /// their rows.
    Array values = {};
    /// This is null if only the keys are wanted. Its type must satisfy can_carry().
    Array sorted_values = {};
    /// Only this many low bits of an integer key are sorted by. The sign counts only if all bits
    /// do.
    std::int64_t key_bits = 64;
};

constexpr bool can_carry(DType dtype) { return dtype.size() <= 8 && dtype.kind() < Kind::complex; }

void sort_rows(const SortArgs& args);
/// Sorts with other tuning parameters than the device's own, to tune or test them.
void sort_rows(const SortArgs& args, const Tuning& tuning);

/// Returns `values[..., positions[..., k]]`, for contiguous positions that are known to be in
/// range.
Array permuted(const Array& values, const Array& positions);

}  // namespace anycl::engine
