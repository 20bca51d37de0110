// A CPU applies the updates in order, as NumPy does. A GPU uses atomics for integers, whose results
// do not depend on the order, and for float32 sums that integers can hold. Otherwise it sorts.
#include "algorithms/ufunc/row_updates.hpp"

#include <anycl/array/operations.hpp>

#include "algorithms/ufunc/exact_sums.hpp"
#include "algorithms/ufunc/sorted_updates.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

/// A CPU's work-items share out the columns in pieces of at least this many bytes.
constexpr std::int64_t narrowest_column_share = 256;

/// Whether the low bits of an integer result depend only on the low bits of the operands.
bool is_modular(Operation operation) {
    using enum Operation;
    return operation == add || operation == subtract || operation == multiply ||
           operation == bitwise_and || operation == bitwise_or || operation == bitwise_xor;
}

/// Whether casting each result to the total's type does no more than round it.
bool keeps_results(const FoldStep& step) {
    return step.loop.operand == step.total ||
           (step.total.is_inexact() && step.loop.operand.kind() == step.total.kind());
}

void add_updated_matrix(KernelSpec& spec, DType dtype) {
    spec.add(ParameterKind::address, Intent::in_out, "matrix", dtype);
    spec.value("row_stride", DType::int64);
}

const KernelSpec& updates_in_order(const FoldStep& step, DType key_type) {
    CacheKey key = step.key("update in order");
    key.append(key_type);
    return built_in_spec(key, [&](KernelSpec& made) {
        add_updated_matrix(made, step.total);
        made.value("column_stride", DType::int64);
        made.add(ParameterKind::address, Intent::in, "terms", step.term);
        made.value("term_stride", DType::int64).value("term_column_stride", DType::int64);
        made.add(ParameterKind::pointer, Intent::in, "keys", key_type);
        made.value("count", DType::int64).value("width", DType::int64);
        step.declare(made, "anycl_fold_term");
        const std::string total =
            element_at("matrix", "keys[k] * row_stride + column * column_stride", step.total);
        const std::string term =
            element_at("terms", "k * term_stride + column * term_column_stride", step.term);
        const std::string update =
            text::concat(total, " = anycl_fold_term(", total, ", ", term, ");");
        made.body(text::concat(R"(
            const long first = width * i / n, end = width * (i + 1) / n;
            if (width == 1) {
                for (long k = 0, column = 0; k < count; ++k) )",
                               update, R"(
            } else {
                for (long k = 0; k < count; ++k)
                    for (long column = first; column < end; ++column) )",
                               update, '}'));
        made.name = step.kernel_name("at_in_order");
        made.cost = cost_of_long_fold;
    });
}

void update_in_order(const FoldStep& step, const Array& matrix, const Array& keys,
                     const Array& terms) {
    const DeviceTraits& traits = stream_of(matrix.placement()).traits();
    const std::int64_t width = matrix.shape()[1];
    const std::int64_t shares =
        std::clamp<std::int64_t>(width * step.total.size() / narrowest_column_share, 1,
                                 std::min(traits.compute_units, chunk_count(traits, terms.size())));
    launch_elementwise(
        updates_in_order(step, keys.dtype()), matrix.placement(), shares,
        {matrix.slice({0, 0}), matrix.strides()[0], matrix.strides()[1], terms.slice({0, 0}),
         terms.strides()[0], terms.strides()[1], keys, keys.size(), width});
}

/// Returns OpenCL's atomic function for the step, or null if the device has none.
const char* atomic_function_for(const FoldStep& step, const DeviceTraits& traits) {
    if (!step.total.is_integer() || step.loop.operand != step.total) return nullptr;
    if (step.total.size() == 8 && traits.has_int64_atomics && step.operation == Operation::add)
        return "atom_add";
    if (step.total.size() != 4) return nullptr;
    switch (step.operation) {
        case Operation::add: return "atomic_add";
        case Operation::minimum: return "atomic_min";
        case Operation::maximum: return "atomic_max";
        case Operation::bitwise_and: return "atomic_and";
        case Operation::bitwise_or: return "atomic_or";
        case Operation::bitwise_xor: return "atomic_xor";
        default: return nullptr;
    }
}

void update_atomically(const FoldStep& step, const char* function, const Array& matrix,
                       const Array& keys, const Array& terms) {
    CacheKey key = step.key("update atomically");
    key.append(keys.dtype());
    const KernelSpec& spec = built_in_spec(key, [&](KernelSpec& made) {
        if (step.total.size() == 8)
            made.declare("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
        const std::string total = element_at("matrix", "key * row_stride", step.total);
        add_updated_matrix(made, step.total);
        made.read("key", keys.dtype()).read("term", step.term);
        made.body(text::concat(function, "(&", total, ", ",
                               converted("term", step.term, step.total), ')'));
        made.name = step.kernel_name("at_atomically");
    });
    launch_elementwise(
        spec, matrix.placement(), terms.shape(),
        {matrix.slice(Slice{0, 1}), matrix.strides()[0], keys.reshape({-1, 1}), terms});
}

}  // namespace

std::pair<FoldStep, Array> simplified(const FoldStep& step, const Array& terms) {
    if (is_modular(step.operation) && step.total.is_integer() && step.loop.operand.is_integer() &&
        step.loop.operand != step.total) {
        return simplified(FoldStep::in_type(step.operation, step.total, step.total),
                          terms.astype(step.total));
    }
    if (step.operation == Operation::subtract && keeps_results(step)) {
        const DType dtype = step.loop.operand;
        return {{Operation::add, step.total, dtype, step.loop},
                negative(cast_if_needed(terms, dtype))};
    }
    return {step, terms};
}

void update_rows(const FoldStep& step, const Array& matrix, const Array& keys, const Array& terms) {
    const DeviceTraits& traits = stream_of(matrix.placement()).traits();
    const bool fits_one_loop =
        step.iterations_of(terms.size()) < traits.tuning.max_loop_iterations / 4;
    if (!traits.uses_gpu_kernels && fits_one_loop) {
        update_in_order(step, matrix, keys, terms);
    } else if (const char* function = atomic_function_for(step, traits)) {
        update_atomically(step, function, matrix, keys, terms);
    } else if (!try_exact_sums(step, matrix, keys, terms)) {
        const bool reorders = keeps_results(step) && reduce_op_for(step.operation, step.total);
        update_by_sorting(step, reorders, matrix, keys, terms);
    }
}

}  // namespace anycl::engine
