// A Fourier transform made of elementwise operations, for a device whose work-groups are too small
// for VkFFT. It takes a pass over memory for each factor of two.
#include <bit>
#include <complex>
#include <numbers>

#include <anycl/array.hpp>

#include "algorithms/fft/axis_transform.hpp"

namespace anycl::engine {
namespace {

using ComplexTable = std::vector<std::complex<double>>;

/// Returns exp(-2 pi i numerator / denominator), or for an inverse transform its conjugate.
std::complex<double> root_of_unity(std::int64_t numerator, std::int64_t denominator,
                                   bool is_inverse) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(numerator) / static_cast<double>(denominator);
    return std::polar(1.0, is_inverse ? angle : -angle);
}

/// The host computes tables in double precision, which the device may lack.
Array table_like(const Array& prototype, const ComplexTable& values) {
    if (prototype.dtype() == DType::complex128) return to_device(prototype.placement(), values);
    return to_device(prototype.placement(),
                     std::vector<std::complex<float>>(values.begin(), values.end()));
}

/// Stockham's algorithm. Each step joins the spectra of two interleaved subsequences.
Array transform_power_of_two(const Array& signal, bool is_inverse) {
    const Shape& shape = signal.shape();
    const std::int64_t length = shape[1];
    ComplexTable roots(length / 2);
    for (std::int64_t k = 0; k < length / 2; ++k) roots[k] = root_of_unity(k, length, is_inverse);
    const Array twiddles = table_like(signal, roots).reshape({length / 2, 1, 1});

    Array spectra = signal.reshape({shape[0], 1, length, shape[2]});
    for (std::int64_t half = length / 2; half > 0; half /= 2) {
        const Array even = spectra.slice({Slice{}, Slice{}, Slice{.stop = half}});
        const Array odd = spectra.slice({Slice{}, Slice{}, Slice{.start = half}}) *
                          twiddles.slice(Slice{.step = half});
        spectra = concatenate({even + odd, even - odd}, 1);
    }
    return spectra.reshape(shape);
}

/// Bluestein's algorithm makes a transform of any length a convolution with a chirp.
Array transform_any_length(const Array& signal, bool is_inverse) {
    const Shape& shape = signal.shape();
    const std::int64_t length = shape[1];
    if (std::has_single_bit<std::uint64_t>(length))
        return transform_power_of_two(signal, is_inverse);

    const auto padded = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(2 * length - 1));
    ComplexTable chirp(length);
    ComplexTable filter(padded);
    for (std::int64_t k = 0, square = 0; k < length;
         square = (square + 2 * k++ + 1) % (2 * length)) {
        chirp[k] = root_of_unity(square, 2 * length, is_inverse);
        filter[k] = filter[(padded - k) % padded] =
            std::conj(chirp[k]) / static_cast<double>(padded);
    }
    const Array factors = table_like(signal, chirp).reshape({length, 1});
    const Array tail =
        zeros(signal.placement(), {shape[0], padded - length, shape[2]}, signal.dtype());
    const Array product =
        transform_power_of_two(concatenate({signal * factors, tail}, 1), false) *
        transform_power_of_two(table_like(signal, filter).reshape({1, padded, 1}), false);
    return transform_power_of_two(product, true).slice({Slice{}, Slice{.stop = length}}) * factors;
}

/// Adds the terms that a real signal's spectrum leaves out, which mirror the others.
Array whole_spectrum(const Array& half, std::int64_t length) {
    const Slice mirrored{.start = (length - 1) / 2, .stop = 0, .step = -1};
    return concatenate({half, conjugate(half.slice({Slice{}, mirrored}))}, 1);
}

}  // namespace

Array transform_elementwise(const AxisTransform& transform, const Array& input) {
    const bool gives_reals = transform.is_real && transform.is_inverse;
    Array result = transform_any_length(gives_reals ? whole_spectrum(input, transform.length)
                                                    : input.astype(transform.spectrum_type),
                                        transform.is_inverse);
    result = gives_reals ? result.real()
                         : result.slice({Slice{}, Slice{.stop = transform.output_shape()[1]}});
    if (transform.is_normalized) result = result / static_cast<double>(transform.length);
    return result.copy(Order::c);
}

}  // namespace anycl::engine
