// What NumPy's transforms mean: their lengths, types and scales, and the order of their axes.
#include <cmath>
#include <utility>
#include <vector>

#include <anycl/array/creation.hpp>
#include <anycl/array/fft.hpp>
#include <anycl/array/operations.hpp>

#include "algorithms/fft/axis_transform.hpp"
#include "array/axes.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"

namespace anycl::fft {
namespace {

using namespace engine;

struct TransformKind {
    bool is_real = false;
    bool is_inverse = false;
};

struct AxisStep {
    std::size_t axis;
    std::int64_t length;
    TransformKind kind;
};

DType spectrum_type_of(const Array& input) {
    const DType dtype = input.dtype();
    if (dtype.kind() == Kind::record)
        refuse(ErrorKind::type, dtype.name(), " is not a number type");
    if (dtype.is_inexact()) return promote(dtype, DType::complex64);
    return device_state_of(input.placement()).demote_if_unsupported(DType::complex128);
}

AxisStep step_along(const Array& input, std::int64_t axis, std::optional<std::int64_t> length,
                    TransformKind kind) {
    const std::size_t along = checked_axis(axis, input.ndim());
    const std::int64_t given = input.shape()[along];
    const AxisStep step{
        along, length.value_or(kind.is_real && kind.is_inverse ? 2 * (given - 1) : given), kind};
    if (step.length < 1)
        refuse(ErrorKind::value, "a Fourier transform cannot have the length ", step.length);
    if (kind.is_real && !kind.is_inverse && input.dtype().kind() == Kind::complex) {
        refuse(ErrorKind::type, "a real Fourier transform needs real values, but got ",
               input.dtype().name());
    }
    return step;
}

/// Only the last of the axes is real. It comes first, except on the way back to real values.
std::vector<AxisStep> steps_of(const Array& input, const NdOptions& options, TransformKind kind) {
    Axes axes = options.axes.value_or(Axes());
    if (!options.axes) {
        const std::size_t count = options.lengths ? options.lengths->size() : input.ndim();
        while (axes.size() < count) axes.insert(0, -1 - std::ssize(axes));
    }
    if (options.lengths && options.lengths->size() != axes.size()) {
        refuse(ErrorKind::value, "the lengths ", options.lengths->to_string(),
               " do not match the axes ", axes.to_string());
    }
    if (kind.is_real && axes.empty())
        refuse(ErrorKind::index, "a real Fourier transform needs at least one axis");

    std::vector<AxisStep> steps;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        std::optional<std::int64_t> length;
        if (options.lengths) length = (*options.lengths)[i];
        if (length == -1) length = input.shape()[checked_axis(axes[i], input.ndim())];
        const bool is_real = kind.is_real && i + 1 == axes.size();
        steps.push_back(step_along(input, axes[i], length, {is_real, kind.is_inverse}));
    }
    if (!kind.is_real || !kind.is_inverse) std::ranges::reverse(steps);
    return steps;
}

/// Returns the axes from the largest stride to the smallest. If those are in the usual order, a
/// dense array is contiguous.
Axes axes_in_memory_order(const Array& array) {
    Axes axes = every_axis(array.ndim());
    if (array.is_contiguous()) return axes;
    const Strides dense = strides_like(array.shape(), 1, array.strides());
    std::ranges::stable_sort(axes, std::greater(), [&](std::int64_t axis) { return dense[axis]; });
    return axes;
}

/// Carries an array through the steps of a transform, with its axes in the order of its memory.
class SteppedTransform {
public:
    SteppedTransform(const Array& input, Norm norm)
        : spectrum_type_(spectrum_type_of(input)), norm_(norm) {
        const Axes order = axes_in_memory_order(input);
        positions_ = order;
        for (std::size_t i = 0; i < order.size(); ++i)
            positions_[order[i]] = static_cast<std::int64_t>(i);
        values_ = input.transpose(order);
    }

    void apply(const AxisStep& step) {
        const auto axis = static_cast<std::size_t>(positions_[step.axis]);
        const AxisTransform transform = describe(step, axis);
        fit(axis, transform.input_shape()[1], transform.input_type());
        Shape shape = values_.shape();
        shape[axis] = transform.output_shape()[1];
        values_ = run(transform, values_.reshape(transform.input_shape())).reshape(shape);
        is_temporary_ = true;

        const bool divides = norm_ == (step.kind.is_inverse ? Norm::backward : Norm::forward);
        const auto length = static_cast<double>(step.length);
        if (norm_ == Norm::ortho) divisor_ *= std::sqrt(length);
        if (divides && !transform.is_normalized) divisor_ *= length;
    }

    /// The scaling is deferred, so it joins the kernel that uses the result.
    Array result() const {
        if (divisor_ == 1) return values_.transpose(positions_);
        // Unlike a complex product, this keeps an infinite part from making the other one NaN.
        const Array parts = values_.ravel().view(values_.dtype().part());
        const Array scaled = parts * (1 / divisor_);
        return scaled.view(values_.dtype()).reshape(values_.shape()).transpose(positions_);
    }

private:
    AxisTransform describe(const AxisStep& step, std::size_t axis) const {
        AxisTransform transform{.length = step.length,
                                .spectrum_type = spectrum_type_,
                                .is_real = step.kind.is_real,
                                .is_inverse = step.kind.is_inverse,
                                .is_normalized = step.kind.is_inverse && norm_ == Norm::backward};
        for (std::size_t i = 0; i < values_.ndim(); ++i) {
            if (i != axis) (i < axis ? transform.outer : transform.inner) *= values_.shape()[i];
        }
        return transform;
    }

    /// Makes the values contiguous and of this type, and cuts or pads one axis.
    void fit(std::size_t axis, std::int64_t length, DType dtype) {
        const std::int64_t given = values_.shape()[axis];
        if (given > length) values_ = slice_along(values_, axis, Slice{0, length});
        if (given >= length && values_.dtype() == dtype && values_.is_contiguous()) return;
        if (given < length) {
            Shape shape = values_.shape();
            shape[axis] = length;
            const Array padded = zeros(values_.placement(), shape, dtype);
            slice_along(padded, axis, Slice{0, given}).assign(values_);
            values_ = padded;
        } else {
            values_ = values_.astype(dtype, Order::c);
        }
        is_temporary_ = true;
    }

    Array run(const AxisTransform& transform, const Array& input) const {
        if (input.size() == 0)
            return {input.placement(), transform.output_shape(), transform.output_type()};
        if (transform.length == 1)
            return (transform.is_real ? input.real() : input).astype(transform.output_type());
        if (host_fft && !stream_of(input.placement()).traits().uses_gpu_kernels)
            return transform_on_host(transform, input);
        return transform_on_device(transform, input, is_temporary_);
    }

    DType spectrum_type_;
    Norm norm_;
    Array values_;
    /// Axis i of the input is axis `positions_[i]` of the values.
    Axes positions_;
    /// Whether the values are no longer the caller's.
    bool is_temporary_ = false;
    /// The part of the scale that no step has applied.
    double divisor_ = 1;
};

Array transform_in_steps(const Array& input, const std::vector<AxisStep>& steps, Norm norm) {
    if (steps.empty()) return input;
    SteppedTransform transform(input, norm);
    for (const AxisStep& step : steps) transform.apply(step);
    // NumPy gives float16 where a single step leads from float16 to real values.
    const bool is_half =
        input.dtype() == DType::float16 && steps[0].kind.is_real && steps[0].kind.is_inverse;
    return is_half ? transform.result().astype(DType::float16) : transform.result();
}

Array transform_one_axis(const Array& input, const Options& options, TransformKind kind) {
    return transform_in_steps(input, {step_along(input, options.axis, options.length, kind)},
                              options.norm);
}

Array transform_axes(const Array& input, const NdOptions& options, TransformKind kind) {
    return transform_in_steps(input, steps_of(input, options, kind), options.norm);
}

/// A Hermitian transform is a real one in the other direction, which must scale as this one does.
Options in_other_direction(Options options) {
    if (options.norm != Norm::ortho)
        options.norm = options.norm == Norm::forward ? Norm::backward : Norm::forward;
    return options;
}

NdOptions over_matrices(NdOptions options) {
    if (!options.axes) options.axes = Axes{-2, -1};
    return options;
}

}  // namespace

Array fft(const ArrayArg& values, const Options& options) {
    return transform_one_axis(values, options, {});
}

Array ifft(const ArrayArg& spectrum, const Options& options) {
    return transform_one_axis(spectrum, options, {.is_inverse = true});
}

Array rfft(const ArrayArg& values, const Options& options) {
    return transform_one_axis(values, options, {.is_real = true});
}

Array irfft(const ArrayArg& spectrum, const Options& options) {
    return transform_one_axis(spectrum, options, {.is_real = true, .is_inverse = true});
}

Array hfft(const ArrayArg& values, const Options& options) {
    return irfft(engine::conjugate_if_complex(values), in_other_direction(options));
}

Array ihfft(const ArrayArg& spectrum, const Options& options) {
    return conjugate(rfft(spectrum, in_other_direction(options)));
}

Array fftn(const ArrayArg& values, const NdOptions& options) {
    return transform_axes(values, options, {});
}

Array ifftn(const ArrayArg& spectrum, const NdOptions& options) {
    return transform_axes(spectrum, options, {.is_inverse = true});
}

Array rfftn(const ArrayArg& values, const NdOptions& options) {
    return transform_axes(values, options, {.is_real = true});
}

Array irfftn(const ArrayArg& spectrum, const NdOptions& options) {
    return transform_axes(spectrum, options, {.is_real = true, .is_inverse = true});
}

Array fft2(const ArrayArg& values, const NdOptions& options) {
    return fftn(values, over_matrices(options));
}

Array ifft2(const ArrayArg& spectrum, const NdOptions& options) {
    return ifftn(spectrum, over_matrices(options));
}

Array rfft2(const ArrayArg& values, const NdOptions& options) {
    return rfftn(values, over_matrices(options));
}

Array irfft2(const ArrayArg& spectrum, const NdOptions& options) {
    return irfftn(spectrum, over_matrices(options));
}

}  // namespace anycl::fft
