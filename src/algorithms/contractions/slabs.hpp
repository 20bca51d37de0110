// Keeps the temporaries of a contraction in proportion to its operands and its result. They would
// not be if an intermediate result had more axes than any of those, or if a view whose elements
// overlap were copied. Such a contraction is cut into slabs along one of its axes.
#pragma once

#include <optional>
#include <vector>

#include "algorithms/contractions/contraction_path.hpp"

namespace anycl::engine {

/// Smaller temporaries are always allowed, as slabs of them would be too little work for a launch.
inline constexpr std::int64_t min_temporary_limit = std::int64_t{1} << 22;

/// Returns how many elements a temporary may have. A view counts for no more than the memory that
/// it spans.
double temporary_limit(const ArrayListArg& operands, double result_size);

/// Casts the memory under a view that repeats elements, and returns the same view of that copy.
Array cast_without_repeats(const Array& array, DType dtype);

/// Whether two factors, which have no axis to sum on their own, are multiplied as matrices. Only
/// with axes of their own in both is each element used more than once.
constexpr bool is_matrix_product(LabelSet left, LabelSet right, LabelSet kept) {
    return (left & right & ~kept) != 0 && (left & ~right) != 0 && (right & ~left) != 0;
}

struct Slabs {
    std::int64_t label;
    /// The last slab may be thinner.
    std::int64_t thickness;
};

/// Returns nothing if the path keeps within the limit as it is. If no axis is long enough to get
/// there, the slabs need slabs of their own.
std::optional<Slabs> choose_slabs(const Subscripts& subscripts,
                                  const std::vector<LabelSet>& operands, LabelSet output,
                                  const ContractionPath& path, double limit);

}  // namespace anycl::engine
