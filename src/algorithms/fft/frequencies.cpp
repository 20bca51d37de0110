// The frequencies of a spectrum's terms, and their order.
#include <anycl/array/creation.hpp>
#include <anycl/array/fft.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>

#include "array/axes.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"

namespace anycl::fft {
namespace {

using namespace engine;

void require_sample_count(std::int64_t length) {
    if (length > 0) return;
    refuse(length == 0 ? ErrorKind::zero_division : ErrorKind::value,
           "a Fourier transform cannot have the length ", length);
}

/// Turns the numbers of cycles in the whole signal into cycles for each unit of the spacing.
Array frequencies_of(const Array& cycles, std::int64_t length, const Operand& spacing,
                     std::optional<DType> dtype) {
    if (dtype && dtype->kind() != Kind::real)
        refuse(ErrorKind::value, "frequencies are floating-point numbers, not ", dtype->name());
    const auto samples = static_cast<double>(length);
    const auto in_type = [&](const Array& result) {
        return dtype ? cast_if_needed(result, *dtype) : result;
    };
    // A type that was asked for is not demoted, and needs no warning.
    const bool has_float64 = stream_of(cycles.placement()).traits().has_float64;
    const Array counts = dtype && !has_float64 ? cycles.astype(DType::float32) : cycles;
    if (spacing.array()) return in_type(counts * (1.0 / (samples * *spacing.array())));

    if (spacing.dtype().kind() == Kind::complex)
        return in_type(counts * (1.0 / (samples * spacing.scalar().as<std::complex<double>>())));
    const double duration = samples * spacing.scalar().as<double>();
    if (duration == 0 && spacing.is_weak())
        refuse(ErrorKind::zero_division, "the spacing of the samples must not be zero");
    return in_type(counts * (1 / duration));
}

Array roll_by_halves(const Array& spectrum, const std::optional<Axes>& axes, std::int64_t sign) {
    const Axes rolled = axes.value_or(every_axis(spectrum.ndim()));
    Dims shifts;
    for (const std::int64_t axis : rolled)
        shifts.push_back(sign * (spectrum.shape()[checked_axis(axis, spectrum.ndim())] / 2));
    return roll(spectrum, shifts, rolled);
}

}  // namespace

Array fftfreq(const Placement& placement, std::int64_t length, const Operand& spacing,
              std::optional<DType> dtype) {
    require_sample_count(length);
    const Array terms = arange(placement, 0, length);
    return frequencies_of(where(terms <= (length - 1) / 2, terms, terms - length), length, spacing,
                          dtype);
}

Array rfftfreq(const Placement& placement, std::int64_t length, const Operand& spacing,
               std::optional<DType> dtype) {
    require_sample_count(length);
    return frequencies_of(arange(placement, 0, length / 2 + 1), length, spacing, dtype);
}

Array fftshift(const ArrayArg& spectrum, const std::optional<Axes>& axes) {
    return roll_by_halves(spectrum, axes, 1);
}

Array ifftshift(const ArrayArg& spectrum, const std::optional<Axes>& axes) {
    return roll_by_halves(spectrum, axes, -1);
}

}  // namespace anycl::fft
