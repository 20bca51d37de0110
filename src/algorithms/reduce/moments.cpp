// Means, variances and weighted averages.
#include <cmath>

#include <anycl/array/operations.hpp>

#include "algorithms/reduce/deferred_reduction.hpp"
#include "algorithms/reduce/where_option.hpp"
#include "array/axes.hpp"

namespace anycl {
namespace {

using namespace engine;

/// An array without a queue is reduced on that of its mask.
const DeviceState& device_state_for(const Array& array, const ReduceOptions& options) {
    return device_state_of(
        placement_of(std::array<Operand, 2>{array, options.where ? *options.where : array}));
}

DType mean_type_of(const Array& array, const ReduceOptions& options) {
    return device_state_for(array, options).demote_if_unsupported(mean_type(array.dtype()));
}

/// Returns how many elements the mask lets into each result.
Array unmasked_count(const Array& array, const ReduceOptions& options) {
    return sum(mask_for(array, *options.where), {options.axes, options.keep_dims});
}

/// The quotient has the total's type. The count need not fit that type if it is an integer one.
Array divide_by_count(const Array& total, const Array& count) {
    const DType dtype = total.dtype();
    return cast_if_needed(
        total / (dtype.is_inexact() ? cast_if_needed(count, dtype.part()) : count), dtype);
}

/// The arguments of var() and its kin.
struct VarianceCall {
    const Array& array;
    const ReduceOptions& options;
    double ddof;
    const std::optional<Operand>& known_mean;
    /// Whether a result without a degree of freedom is NaN, where it would be infinite.
    bool needs_freedom = false;

    DType result_type() const {
        return options.dtype ? *options.dtype : mean_type_of(array, options).part();
    }
};

/// Returns the variance in the real type `working`. It takes two passes, as the difference of two
/// large sums would cancel.
Array variance_in(DType working, const VarianceCall& call) {
    const auto& [array, options, ddof, known_mean, needs_freedom] = call;
    const bool is_complex = array.dtype().kind() == Kind::complex;
    Array own_mean;
    if (!known_mean)
        own_mean =
            mean(array, {options.axes, true, is_complex ? array.dtype() : working, options.where});
    if (known_mean && known_mean->array())
        require_broadcast(known_mean->array()->shape(), array.shape());
    const Array mask = options.where ? mask_for(array, *options.where) : Array();

    const std::array<Operand, 4> operands{array, known_mean.value_or(own_mean), mask, 0};
    ExprGraph graph(operands, device_state_for(array, options));
    auto values = graph.operand(0);
    if (!array.dtype().is_inexact()) values = graph.astype(values, working);
    const auto deviation = graph.apply(Operation::subtract, {values, graph.operand(1)});
    const auto mirrored = deviation.type.dtype.kind() == Kind::complex
                              ? graph.apply(Operation::conjugate, {deviation})
                              : deviation;
    auto square = graph.astype(graph.apply(Operation::multiply, {deviation, mirrored}), working);
    const ReduceOptions over{options.axes, options.keep_dims, working};
    if (!options.where) return reduce_expression(ReduceOp::mean, graph, square, over, ddof);

    square = graph.where(graph.operand(2), square, graph.operand(3));
    const Array freedom =
        maximum(cast_if_needed(unmasked_count(array, options), working) - ddof, 0);
    const Array result =
        divide_by_count(reduce_expression(ReduceOp::sum, graph, square, over), freedom);
    return needs_freedom ? masked(result, freedom > 0, NAN) : result;
}

enum class Spread { variance, standard_deviation };

Array spread_of(Spread spread, const VarianceCall& call) {
    refuse_initial("a variance", call.options);
    const DType dtype = call.result_type();
    DType working = compute_type(dtype).part();
    if (call.array.dtype().kind() == Kind::complex)
        working = promote(working, call.array.dtype().part());
    const Array variance = variance_in(working, call);
    return cast_if_needed(spread == Spread::variance ? variance : sqrt(variance), dtype);
}

/// Returns weights that are given for the reduced axes as a weight for each element.
Array weights_for(const Array& array, const Array& weights, const std::optional<Axes>& axes) {
    if (weights.shape() == array.shape()) return weights;
    if (!axes) refuse(ErrorKind::type, "weights of another shape than the array's need an `axis`");
    const Axes reduced = normalized_axes(*axes, array.ndim());
    if (lengths_of(array, reduced) != weights.shape()) {
        refuse(ErrorKind::value, "weights of the shape ", weights.shape().to_string(),
               " do not fit the axes ", axes->to_string(), " of ", array.shape().to_string());
    }
    Strides strides = Strides::filled(array.ndim(), 0);
    for (std::size_t i = 0; i < reduced.size(); ++i) strides[reduced[i]] = weights.strides()[i];
    return weights.as_strided(array.shape(), strides);
}

}  // namespace

Array mean(const Array& array, const ReduceOptions& options) {
    refuse_initial("mean", options);
    if (!options.where) return reduce_array(ReduceOp::mean, array, options);
    const DType dtype = options.dtype ? *options.dtype : mean_type_of(array, options);
    // A float16 holds neither a long sum nor its count.
    const Array total =
        sum(array, {options.axes, options.keep_dims, compute_type(dtype), options.where});
    return cast_if_needed(divide_by_count(total, unmasked_count(array, options)), dtype);
}

Array nanmean(const ArrayArg& array, const ReduceOptions& options) {
    return mean(array, without_nans(array, options));
}

Array var(const Array& array, const ReduceOptions& options, double ddof,
          const std::optional<Operand>& known_mean) {
    return spread_of(Spread::variance, {array, options, ddof, known_mean});
}

Array stddev(const Array& array, const ReduceOptions& options, double ddof,
             const std::optional<Operand>& known_mean) {
    return spread_of(Spread::standard_deviation, {array, options, ddof, known_mean});
}

Array nanvar(const ArrayArg& array, const ReduceOptions& options, double ddof,
             const std::optional<Operand>& known_mean) {
    return spread_of(Spread::variance, {array, without_nans(array, options), ddof, known_mean,
                                        array.dtype().is_inexact()});
}

Array nanstd(const ArrayArg& array, const ReduceOptions& options, double ddof,
             const std::optional<Operand>& known_mean) {
    return spread_of(Spread::standard_deviation, {array, without_nans(array, options), ddof,
                                                  known_mean, array.dtype().is_inexact()});
}

WeightedAverage average(const ArrayArg& array, const Array& weights,
                        const std::optional<Axes>& axes, bool keep_dims) {
    const Array weight_of_each = weights_for(array, weights, axes);
    // Integers would wrap in their products.
    const DType dtype =
        device_state_of(placement_of(std::array<Operand, 2>{array, weights}))
            .demote_if_unsupported(promote(mean_type(array.dtype()), weights.dtype()));
    const ReduceOptions options{axes, keep_dims, compute_type(dtype)};
    const Array total = sum(weight_of_each, options);
    if (!all(total).item().as<bool>())
        refuse(ErrorKind::zero_division, "the weights add up to zero");
    return {cast_if_needed(sum_of_products(array, weight_of_each, options) / total, dtype),
            cast_if_needed(total, dtype)};
}

}  // namespace anycl
