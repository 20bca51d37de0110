// Discrete Fourier transforms of any length, along any axes, with the names and results of
// numpy.fft. float16, float32 and complex64 are transformed in single precision, and other types in
// double. The input never changes.
//
// The first call with a new shape makes a plan, which builds kernels and may wait for the device.
// If the library was built without VkFFT, that throws an Error.
#pragma once

#include <cstdint>
#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl::fft {

/// Says which direction divides by the length. With `ortho`, both divide by its square root.
enum class Norm { backward, ortho, forward };

/// Holds the arguments of a transform along one axis, as in `fft::rfft(a, {.length = 64})`.
struct Options {
    /// The input is cut, or padded with zeros, to suit a transform of this length. The default is
    /// the input's length m, or 2 (m - 1) if the result is real.
    std::optional<std::int64_t> length = {};
    std::int64_t axis = -1;
    Norm norm = Norm::backward;
};

Array fft(const ArrayArg& values, const Options& options = {});
Array ifft(const ArrayArg& spectrum, const Options& options = {});
/// Transforms real values, and returns the `length / 2 + 1` terms that determine the others.
Array rfft(const ArrayArg& values, const Options& options = {});
/// Undoes rfft(). An odd length must be given.
Array irfft(const ArrayArg& spectrum, const Options& options = {});
/// Returns the real spectrum of a signal with Hermitian symmetry, given its first half.
Array hfft(const ArrayArg& values, const Options& options = {});
/// Undoes hfft().
Array ihfft(const ArrayArg& spectrum, const Options& options = {});

/// Holds the arguments of a transform along several axes, as in `fft::fftn(a, {.axes = {{0, 2}}})`.
struct NdOptions {
    /// This has an Options::length for each of the axes, where -1 stands for the input's length.
    std::optional<Shape> lengths = {};
    /// The default is all axes, or as many of the last ones as there are lengths. For fft2() and
    /// its kin, it is the last two.
    std::optional<Axes> axes = {};
    Norm norm = Norm::backward;
};

Array fftn(const ArrayArg& values, const NdOptions& options = {});
Array ifftn(const ArrayArg& spectrum, const NdOptions& options = {});
/// Applies rfft() along the last of the axes, and fft() along the others.
Array rfftn(const ArrayArg& values, const NdOptions& options = {});
/// Undoes rfftn().
Array irfftn(const ArrayArg& spectrum, const NdOptions& options = {});

Array fft2(const ArrayArg& values, const NdOptions& options = {});
Array ifft2(const ArrayArg& spectrum, const NdOptions& options = {});
Array rfft2(const ArrayArg& values, const NdOptions& options = {});
Array irfft2(const ArrayArg& spectrum, const NdOptions& options = {});

/// Returns the frequency of each term of fft(), for `length` samples that are `spacing` apart. The
/// default type is float64.
Array fftfreq(const Placement& placement, std::int64_t length, const Operand& spacing = 1,
              std::optional<DType> dtype = {});
/// Returns the frequency of each term of rfft().
Array rfftfreq(const Placement& placement, std::int64_t length, const Operand& spacing = 1,
               std::optional<DType> dtype = {});

/// Moves the term of frequency zero to the middle of the axes, by default of all.
Array fftshift(const ArrayArg& spectrum, const std::optional<Axes>& axes = {});
/// Undoes fftshift().
Array ifftshift(const ArrayArg& spectrum, const std::optional<Axes>& axes = {});

}  // namespace anycl::fft
