#include <algorithm>

#include <anycl/array/convolution.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/signal/sliding_sums.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

void require_convolvable(const Array& vector) {
    if (vector.ndim() != 1 || vector.size() == 0) {
        refuse(ErrorKind::value,
               "a convolution or correlation needs vectors that are not empty, but got the shape ",
               vector.shape().to_string());
    }
    if (vector.dtype().kind() == Kind::record)
        refuse(ErrorKind::type, vector.dtype().name(), " is not a number type");
}

/// The mode `same` drops m - 1 sums, where m is the shorter length. If that is odd,
/// `drops_more_in_front` says which end loses more.
Array convolve_vectors(const Array& left, const Array& right, ConvolveMode mode,
                       bool drops_more_in_front) {
    const Placement& placement = left.placement();
    const DType dtype =
        device_state_of(placement).demote_if_unsupported(promote(left.dtype(), right.dtype()));
    const auto prepared = [&](const Array& vector) {
        return cast_if_needed(vector.with_placement(placement), compute_type(dtype));
    };
    const bool is_left_longer = left.size() >= right.size();
    const Array signal = prepared(is_left_longer ? left : right);
    const Array taps = flip(prepared(is_left_longer ? right : left));

    const std::int64_t overhang = taps.size() - 1;
    SlidingWindows windows{.first = -overhang, .count = signal.size() + overhang};
    if (mode == ConvolveMode::valid) windows = {0, signal.size() - overhang};
    if (mode == ConvolveMode::same)
        windows = {-(overhang + (drops_more_in_front ? 0 : 1)) / 2, signal.size()};
    return cast_if_needed(sliding_sums(signal, taps, windows), dtype);
}

/// Below this length, mirroring half of the sums takes longer than computing them.
constexpr std::int64_t min_mirrored_length = 2048;

bool are_one_vector(const Array& left, const Array& right) {
    return left.storage() == right.storage() && left.offset() == right.offset() &&
           left.dtype() == right.dtype() && left.size() == right.size() &&
           left.strides()[0] == right.strides()[0];
}

/// A real vector has the same products with itself at opposite lags, so half of the sums suffice.
Array full_autocorrelation(const Array& vector) {
    const Array signal = cast_if_needed(vector, compute_type(vector.dtype()));
    const Array half =
        cast_if_needed(sliding_sums(signal, signal, {0, signal.size()}), vector.dtype());
    return concatenate(std::vector{flip(half[Slice{1}]), half});
}

}  // namespace

Array convolve(const ArrayArg& left, const Array& right, ConvolveMode mode) {
    require_convolvable(atleast_1d(left));
    require_convolvable(atleast_1d(right));
    return convolve_vectors(atleast_1d(left), atleast_1d(right), mode, false);
}

Array correlate(const ArrayArg& left, const Array& right, ConvolveMode mode) {
    require_convolvable(left);
    require_convolvable(right);
    const bool is_complex = right.dtype().kind() == Kind::complex;
    if (mode == ConvolveMode::full && !is_complex && left.size() >= min_mirrored_length &&
        are_one_vector(left, right))
        return full_autocorrelation(left);
    const Array mirrored = flip(engine::conjugate_if_complex(right));
    return convolve_vectors(left, mirrored, mode, left.size() < right.size());
}

}  // namespace anycl
