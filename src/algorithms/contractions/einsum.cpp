// einsum() contracts its operands in pairs. A pair is an elementwise product, a reduction that is
// fused with one, or a batch of matrix products.
#include <anycl/array/contractions.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/contractions/labelled_array.hpp"
#include "algorithms/contractions/slabs.hpp"
#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Appends those labels of `more` that are in the set and not yet in `labels`.
void add_new_labels(Labels& labels, const Labels& more, LabelSet set) {
    for (const std::int64_t label : more) {
        if (set & ~label_set(labels) & label_bit(label)) labels.push_back(label);
    }
}

/// Takes the diagonals and drops the axes of length 1, so that nothing is left to broadcast.
LabelledArray einsum_factor(const LabelledArray& operand, DType dtype) {
    LabelSet spanned = 0;
    for (std::size_t axis = 0; axis < operand.labels.size(); ++axis)
        spanned |= operand.array.shape()[axis] == 1 ? 0 : label_bit(operand.labels[axis]);
    Labels labels;
    add_new_labels(labels, operand.labels, spanned);
    return {cast_without_repeats(operand.along(labels), dtype), labels};
}

/// Sums over the axes whose labels are not needed.
LabelledArray sum_over_others(const LabelledArray& factor, LabelSet needed) {
    Axes axes;
    for (std::int64_t axis = 0; axis < std::ssize(factor.labels); ++axis) {
        if (!(needed & label_bit(factor.labels[axis]))) axes.push_back(axis);
    }
    if (axes.empty()) return factor;
    return {sum(factor.array, {.axes = axes, .dtype = compute_type(factor.array.dtype())}),
            labels_in(factor.labels, needed)};
}

std::vector<LabelSet> sets_of(const std::vector<LabelledArray>& factors) {
    std::vector<LabelSet> sets(factors.size());
    std::ranges::transform(factors, sets.begin(), &LabelledArray::set);
    return sets;
}

/// Contracts the operands of one einsum(). Each function returns a factor that has the labels
/// `kept`, though not always in that order. All of them occur in its inputs.
class Contractor {
public:
    /// No temporary gets more elements than `limit`.
    Contractor(const Subscripts& subscripts, double limit)
        : subscripts_(subscripts), limit_(limit) {}

    LabelledArray contract(std::vector<LabelledArray> factors, const Labels& kept) const {
        const ContractionPath path = choose_path(subscripts_, sets_of(factors), label_set(kept));
        return follow(path, std::move(factors), kept);
    }

    LabelledArray follow(const ContractionPath& path, std::vector<LabelledArray> factors,
                         const Labels& kept) const {
        if (const auto slabs =
                choose_slabs(subscripts_, sets_of(factors), label_set(kept), path, limit_))
            return follow_in_slabs(*slabs, path, std::move(factors), kept);
        for (const auto& positions : path) {
            std::vector<LabelledArray> taken = take_step(factors, positions);
            LabelSet needed = label_set(kept);
            for (const LabelledArray& factor : factors) needed |= factor.set();
            Labels labels = factors.empty() ? kept : Labels();
            for (const LabelledArray& factor : taken) add_new_labels(labels, factor.labels, needed);
            factors.push_back(contract_step(std::move(taken), labels));
        }
        return factors[0];
    }

private:
    /// The slabs of an axis that is kept lie side by side in the result, and others are added up.
    LabelledArray follow_in_slabs(Slabs slabs, const ContractionPath& path,
                                  std::vector<LabelledArray> factors, const Labels& kept) const {
        const bool is_kept = (label_set(kept) & label_bit(slabs.label)) != 0;
        if (!is_kept) {
            // Partial sums are not rounded to float16.
            for (LabelledArray& factor : factors)
                factor.array =
                    cast_without_repeats(factor.array, compute_type(factor.array.dtype()));
        }
        const std::int64_t length = subscripts_.length_of(slabs.label);
        LabelledArray total;
        for (std::int64_t first = 0; first < length; first += slabs.thickness) {
            const std::int64_t end = std::min(first + slabs.thickness, length);
            std::vector<LabelledArray> cut = factors;
            for (LabelledArray& factor : cut) factor = factor.slab(slabs.label, {first, end});
            const Subscripts shortened = subscripts_.with_length(slabs.label, end - first);
            const LabelledArray part =
                Contractor(shortened, limit_).follow(path, std::move(cut), kept);
            if (first == 0) {
                const Shape shape = subscripts_.shape_of(part.labels);
                total = {Array(part.array.placement(), shape, part.array.dtype()), part.labels};
            }
            Array target = total.slab(slabs.label, {first, end}).array;
            if (is_kept || first == 0) {
                target.assign(part.along(total.labels));
            } else {
                target += part.along(total.labels);
            }
        }
        return total;
    }

    LabelledArray contract_step(std::vector<LabelledArray> factors, const Labels& kept) const {
        if (factors.size() == 1) return sum_over_others(factors[0], label_set(kept));
        if (factors.size() == 2) return contract_pair(factors[0], factors[1], kept);
        return contract(std::move(factors), kept);
    }

    LabelledArray contract_pair(const LabelledArray& first, const LabelledArray& second,
                                const Labels& kept) const {
        const LabelSet wanted = label_set(kept);
        const LabelledArray left = sum_over_others(first, wanted | second.set());
        const LabelledArray right = sum_over_others(second, wanted | first.set());
        const LabelSet summed = left.set() & ~wanted;
        if (summed == 0) return {left.along(kept) * right.along(kept), kept};

        if (is_matrix_product(left.set(), right.set(), wanted)) {
            // The factor whose axes lead in the result gives the rows, so that it is in C order.
            const std::int64_t leading = labels_in(kept, left.set() ^ right.set())[0];
            return left.set() & label_bit(leading) ? multiply_matrices(left, right, kept)
                                                   : multiply_matrices(right, left, kept);
        }
        const Labels all = joined_dims(kept, labels_in(left.labels, summed));
        const Axes axes = other_axes(every_axis(kept.size()), all.size());
        return {sum_of_products(left.along(all), right.along(all), {.axes = axes}), kept};
    }

    LabelledArray multiply_matrices(const LabelledArray& first, const LabelledArray& second,
                                    const Labels& kept) const {
        const LabelSet shared = first.set() & second.set();
        const Labels batch = labels_in(kept, shared);
        const Labels rows = first.in_memory_order(~shared);
        const Labels columns = second.in_memory_order(~shared);
        const LabelledArray& larger = first.array.size() >= second.array.size() ? first : second;
        const Labels depth = larger.in_memory_order(shared & ~label_set(kept));

        const auto matrices = [&](const LabelledArray& factor, const Labels& down,
                                  const Labels& across) {
            const Shape matrix{subscripts_.shape_of(down).product(),
                               subscripts_.shape_of(across).product()};
            return factor.along(joined_dims(joined_dims(batch, down), across))
                .reshape(joined_dims(subscripts_.shape_of(batch), matrix));
        };
        const Array product =
            matmul(matrices(first, rows, depth), matrices(second, depth, columns));
        const Labels labels = joined_dims(joined_dims(batch, rows), columns);
        return {product.reshape(subscripts_.shape_of(labels)), labels};
    }

    const Subscripts& subscripts_;
    double limit_;
};

DType einsum_dtype(const std::vector<Array>& operands, std::optional<DType> wanted,
                   const Placement& placement) {
    DType dtype = operands[0].dtype();
    for (const Array& operand : operands) {
        if (operand.dtype().kind() == Kind::record)
            refuse(ErrorKind::type, "einsum takes numbers, not records");
        dtype = promote(dtype, operand.dtype());
    }
    return wanted ? *wanted : device_state_of(placement).demote_if_unsupported(dtype);
}

}  // namespace

Array einsum(std::string_view subscripts, const ArrayListArg& operands,
             const EinsumOptions& options) {
    std::vector<Shape> shapes;
    shapes.reserve(operands.size());
    for (const Array& operand : operands) shapes.push_back(operand.shape());
    const Subscripts parsed(subscripts, shapes);
    const Labels& output = parsed.output();
    if (options.path) check_path(*options.path, operands.size());
    if (operands.size() == 1 && label_set(parsed.inputs()[0]) == label_set(output))
        return LabelledArray{operands[0], parsed.inputs()[0]}.along(output);

    const Placement placement =
        placement_of(std::vector<Operand>(operands.begin(), operands.end()));
    const DType dtype = einsum_dtype(operands, options.dtype, placement);
    if (std::ranges::any_of(operands, [](const Array& operand) { return operand.size() == 0; }))
        return zeros(placement, parsed.shape_of(output), dtype, options.order.value_or(Order::c));

    std::vector<LabelledArray> factors;
    factors.reserve(operands.size());
    LabelSet spanned = 0;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        LabelledArray& factor = factors.emplace_back(
            einsum_factor({operands[i].with_placement(placement), parsed.inputs()[i]}, dtype));
        // An intermediate result in float16 could overflow where the final one does not.
        if (operands.size() > 2)
            factor.array = cast_without_repeats(factor.array, compute_type(dtype));
        spanned |= factor.set();
    }
    const Contractor contractor(parsed,
                                temporary_limit(operands, parsed.size_of(label_set(output))));
    const Labels kept = labels_in(output, spanned);
    const LabelledArray total = options.path
                                    ? contractor.follow(*options.path, std::move(factors), kept)
                                    : contractor.contract(std::move(factors), kept);

    const Array result = total.along(kept).reshape(parsed.shape_of(output));
    // A sum over axes of length 1 has computed nothing, but must not return a view.
    const bool is_ready = result.dtype() == dtype && result.storage() != operands[0].storage() &&
                          (!options.order || result.is_contiguous(*options.order));
    return is_ready ? result : result.astype(dtype, options.order);
}

}  // namespace anycl
