// Packing truth values into the bits of bytes, and back.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// Says which bit of a byte comes first: the highest (big) or the lowest (little).
enum class BitOrder { big, little };

/// Packs each eight booleans or integers along an axis into a uint8, with a 1 for each that is
/// nonzero. Zeros fill the last byte up. Without an axis, the array is flattened first.
Array packbits(const ArrayArg& array, std::optional<std::int64_t> axis = {},
               BitOrder order = BitOrder::big);

/// Holds the options of unpackbits(), as in `unpackbits(bytes, {.count = 13})`.
struct UnpackOptions {
    /// Without an axis, the array is flattened first.
    std::optional<std::int64_t> axis = {};
    /// The result has so many bits along the axis, and zeros beyond the bytes. A negative count
    /// drops so many from the end.
    std::optional<std::int64_t> count = {};
    BitOrder order = BitOrder::big;
};
/// Turns each uint8 into eight along an axis, which are its bits.
Array unpackbits(const ArrayArg& bytes, const UnpackOptions& options = {});

}  // namespace anycl
