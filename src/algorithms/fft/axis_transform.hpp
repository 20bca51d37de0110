// Every Fourier transform is a series of transforms along one axis, which a host library, VkFFT or
// elementwise operations compute.
#pragma once

#include <cstdint>

#include <anycl/array/fft.hpp>

namespace anycl::engine {

/// Transforms the middle axis of a contiguous array that has three.
struct AxisTransform {
    /// The spectrum of a real transform has only its first `length / 2 + 1` terms.
    std::int64_t spectrum_length() const { return is_real ? length / 2 + 1 : length; }
    DType signal_type() const { return is_real ? spectrum_type.part() : spectrum_type; }

    Shape input_shape() const { return {outer, is_inverse ? spectrum_length() : length, inner}; }
    Shape output_shape() const { return {outer, is_inverse ? length : spectrum_length(), inner}; }
    DType input_type() const { return is_inverse ? spectrum_type : signal_type(); }
    DType output_type() const { return is_inverse ? signal_type() : spectrum_type; }

    friend bool operator==(const AxisTransform&, const AxisTransform&) = default;

    std::int64_t outer = 1;
    std::int64_t length = 1;
    std::int64_t inner = 1;
    DType spectrum_type = DType::complex64;
    bool is_real = false;
    bool is_inverse = false;
    /// Whether the result is divided by the length. Only an inverse transform may ask for that.
    bool is_normalized = false;
};

/// A language binding may set this to a library of the host, before the first transform. It then
/// serves the devices that are the host's processor.
inline void (*host_fft)(const AxisTransform& transform, ConstHostMemory input,
                        HostMemory output) = nullptr;

/// Calls host_fft on mapped memory, and so waits for the device.
Array transform_on_host(const AxisTransform& transform, const Array& input);

/// Needs no work-groups, and is much slower than a plan.
Array transform_elementwise(const AxisTransform& transform, const Array& input);

/// Launches the kernels of a cached plan. A temporary input may be overwritten, and returned.
Array transform_on_device(const AxisTransform& transform, const Array& input, bool is_temporary);

}  // namespace anycl::engine
