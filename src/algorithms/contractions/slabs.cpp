#include "algorithms/contractions/slabs.hpp"

#include <algorithm>
#include <bit>

#include "array/device/submit.hpp"
#include "array/layout.hpp"
#include "array/types.hpp"

namespace anycl::engine {
namespace {

std::int64_t spanned_elements(const Array& array) {
    const ByteRange range = byte_range_of(array);
    return (range.end - range.first) / array.dtype().size();
}

/// Lists what following a path stores and computes.
class PathOutline {
public:
    PathOutline(const Subscripts& subscripts, const std::vector<LabelSet>& operands,
                LabelSet output, const ContractionPath& path)
        : subscripts_(subscripts), operands_(operands) {
        std::vector<LabelSet> remaining = operands;
        for (const auto& positions : path) {
            const std::vector<LabelSet> taken = take_step(remaining, positions);
            const LabelSet needed = output | union_of(remaining);
            if (taken.size() == 2) add_prepared_factors(taken[0], taken[1], needed);
            steps_.push_back(union_of(taken));
            remaining.push_back(steps_.back() & needed);
            temporaries_.push_back(remaining.back());
        }
    }

    LabelSet largest_temporary() const {
        return std::ranges::max(temporaries_, {},
                                [&](LabelSet labels) { return subscripts_.size_of(labels); });
    }

    /// Returns the cost of the work that lacks this axis, which each slab along it repeats.
    double repeated_cost(std::int64_t label) const {
        const auto size_without = [&](const std::vector<LabelSet>& sets) {
            double size = 0;
            for (const LabelSet labels : sets)
                size += labels & label_bit(label) ? 0 : subscripts_.size_of(labels);
            return size;
        };
        return size_without(steps_) +
               products_per_stored_element * (size_without(operands_) + size_without(temporaries_));
    }

private:
    /// A factor is first summed over the axes that only it has. A matrix product may then copy it,
    /// to merge its axes or to pack them.
    void add_prepared_factors(LabelSet first, LabelSet second, LabelSet needed) {
        const LabelSet left = first & (needed | second);
        const LabelSet right = second & (needed | first);
        const bool may_copy = is_matrix_product(left, right, needed);
        if (may_copy || left != first) temporaries_.push_back(left);
        if (may_copy || right != second) temporaries_.push_back(right);
    }

    const Subscripts& subscripts_;
    const std::vector<LabelSet>& operands_;
    std::vector<LabelSet> steps_;
    std::vector<LabelSet> temporaries_;
};

}  // namespace

double temporary_limit(const ArrayListArg& operands, double result_size) {
    double size = result_size;
    for (const Array& operand : operands)
        size += static_cast<double>(std::min(operand.size(), spanned_elements(operand)));
    return std::max(size, static_cast<double>(min_temporary_limit));
}

Array cast_without_repeats(const Array& array, DType dtype) {
    const std::int64_t size = array.dtype().size();
    const auto is_whole = [&](std::int64_t stride) { return stride % size == 0; };
    if (array.dtype() == dtype || array.size() <= spanned_elements(array) ||
        !std::ranges::all_of(array.strides(), is_whole))
        return cast_if_needed(array, dtype);
    const std::int64_t before = array.offset() - byte_range_of(array).first;
    Strides strides = array.strides();
    for (std::int64_t& stride : strides) stride = stride / size * dtype.size();
    return array.as_strided({spanned_elements(array)}, {size}, -before)
        .astype(dtype)
        .as_strided(array.shape(), strides, before / size * dtype.size());
}

std::optional<Slabs> choose_slabs(const Subscripts& subscripts,
                                  const std::vector<LabelSet>& operands, LabelSet output,
                                  const ContractionPath& path, double limit) {
    if (subscripts.size_of(union_of(operands)) <= limit) return std::nullopt;
    const PathOutline outline(subscripts, operands, output, path);
    const LabelSet largest = outline.largest_temporary();
    const double size = subscripts.size_of(largest);
    if (size <= limit) return std::nullopt;

    Labels candidates;
    for (LabelSet rest = largest; rest != 0; rest &= rest - 1) {
        const std::int64_t label = std::countr_zero(rest);
        if (subscripts.length_of(label) > 1) candidates.push_back(label);
    }
    const std::int64_t label = std::ranges::min(
        candidates, {}, [&](std::int64_t each) { return outline.repeated_cost(each); });
    const std::int64_t length = subscripts.length_of(label);
    const auto thickest = static_cast<std::int64_t>(static_cast<double>(length) * limit / size);
    const std::int64_t count = divide_up(length, std::clamp<std::int64_t>(thickest, 1, length - 1));
    return Slabs{label, divide_up(length, count)};
}

}  // namespace anycl::engine
