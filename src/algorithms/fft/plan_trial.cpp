// Tries a new plan on a Zadoff-Chu sequence. All terms of that signal, and of its spectrum, have
// the same size and a closed form, so every operation of the plan matters to the verdict.
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/fft/fft_plan.hpp"

namespace anycl::engine {
namespace {

/// An error is rounding if it is at most so many epsilons of a term's usual size.
constexpr double fft_trial_epsilons = 512;

class ZadoffChu {
public:
    /// The offset has the length's parity, and is not so small that the signal is symmetric.
    explicit ZadoffChu(std::int64_t length)
        : length_(static_cast<std::uint64_t>(length)), offset_(2 + length_ % 2) {
        const auto count = static_cast<double>(length_);
        const auto offset = static_cast<double>(offset_);
        sum_ = std::polar(std::sqrt(count), std::numbers::pi * (1 - offset * offset / count) / 4);
    }

    std::complex<double> signal(std::uint64_t index) const {
        const std::uint64_t half_turns = index * (index + offset_) % (2 * length_);
        return std::polar(
            1.0, std::numbers::pi * static_cast<double>(half_turns) / static_cast<double>(length_));
    }
    std::complex<double> spectrum(std::uint64_t index) const {
        return sum_ * std::conj(signal(length_ - index));
    }
    std::complex<double> spectrum_of_real_part(std::uint64_t index) const {
        return (spectrum(index) + std::conj(spectrum(length_ - index))) / 2.0;
    }

private:
    std::uint64_t length_;
    std::uint64_t offset_;
    std::complex<double> sum_;
};

/// Returns the signal or the spectrum, with an axis for the lines and one for the parts after it.
template <typename Real>
Array trial_line(const Placement& placement, const AxisTransform& transform, bool is_spectrum) {
    const ZadoffChu sequence(transform.length);
    const std::int64_t count = is_spectrum ? transform.spectrum_length() : transform.length;
    const bool is_real = transform.is_real && !is_spectrum;
    std::vector<Real> parts;
    for (std::uint64_t i = 0; std::cmp_less(i, count); ++i) {
        std::complex<double> term = is_spectrum ? sequence.spectrum(i) : sequence.signal(i);
        if (is_spectrum && transform.is_real) term = sequence.spectrum_of_real_part(i);
        parts.push_back(static_cast<Real>(term.real()));
        if (!is_real) parts.push_back(static_cast<Real>(term.imag()));
    }
    return to_device(placement, parts).reshape({count, 1, -1});
}

/// Each line gets a factor between 1 and 2, so that no line passes for its neighbour.
template <typename Real>
Array trial_weights(const Placement& placement, const AxisTransform& transform) {
    std::vector<Real> weights;
    for (std::int64_t line = 0; line < transform.outer * transform.inner; ++line)
        weights.push_back(1 + static_cast<Real>(line * 37 % 101) / 101);
    return to_device(placement, weights).reshape({transform.outer, 1, transform.inner, 1});
}

template <typename Real>
bool passes_trial_in(const FftPlan& plan, const AxisTransform& transform,
                     const Placement& placement) {
    const Array weights = trial_weights<Real>(placement, transform);
    const Array from = trial_line<Real>(placement, transform, transform.is_inverse);
    const Array to = trial_line<Real>(placement, transform, !transform.is_inverse);
    const Array input(placement, broadcast_shapes(weights.shape(), from.shape()), dtype_of<Real>);
    input.assign(weights * from);
    const Array output = full(placement, broadcast_shapes(weights.shape(), to.shape()),
                              std::numeric_limits<Real>::quiet_NaN(), dtype_of<Real>);

    const auto length = static_cast<double>(transform.length);
    const double gain = transform.is_inverse && !transform.is_normalized ? length : 1;
    const double usual_size = transform.is_inverse ? gain : std::sqrt(length);
    const double tolerance = fft_trial_epsilons * std::numeric_limits<Real>::epsilon() * usual_size;
    const auto is_right_in = [&](const Array& result) {
        plan.run(input, result);
        return all(abs(result - weights * to * gain) <= tolerance).item().template as<bool>();
    };
    // A complex plan also runs in place, where a race between work-groups would first show.
    return is_right_in(output) && (transform.is_real || is_right_in(input));
}

}  // namespace

bool passes_trial(const FftPlan& plan, const AxisTransform& transform, const Placement& placement) {
    // A placement of the queue alone takes its memory from the pool.
    const Placement pooled(placement.queue());
    return transform.spectrum_type == DType::complex64
               ? passes_trial_in<float>(plan, transform, pooled)
               : passes_trial_in<double>(plan, transform, pooled);
}

}  // namespace anycl::engine
