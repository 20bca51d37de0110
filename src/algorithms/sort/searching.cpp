// The functions that are built on the binary search of searchsorted().
#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/sorting.hpp>

#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the `members` that `dtype` can hold, converted to it. One of the two types is uint64,
/// and the other is signed.
Array members_in_range_of(DType dtype, const Array& members) {
    if (dtype == DType::uint64) return members[members >= 0].astype(dtype);
    const std::uint64_t highest = (std::uint64_t{1} << (8 * dtype.size() - 1)) - 1;
    return members[members <= highest].astype(dtype);
}

}  // namespace

Array searchsorted(const Array& array, const Array& values, SearchSide side, const Array& sorter) {
    if (sorter.shape() != array.shape() || !sorter.dtype().is_integer())
        refuse(ErrorKind::value, "`sorter` must hold one integer position for each element");
    return searchsorted(array[sorter], values, side);
}

Array digitize(const ArrayArg& values, const Array& edges, bool right) {
    if (values.dtype().kind() == DType::Kind::complex ||
        edges.dtype().kind() == DType::Kind::complex)
        refuse(ErrorKind::type, "complex numbers cannot be put in bins");
    if (edges.ndim() != 1) {
        refuse(ErrorKind::value, "the edges of the bins must be a vector, but have the shape ",
               edges.shape().to_string());
    }
    const SearchSide side = right ? SearchSide::left : SearchSide::right;
    const Array later = edges[Slice{1}];
    const Array earlier = edges[Slice{0, -1}];
    if (!any(later < earlier).item().as<bool>()) return searchsorted(edges, values, side);
    if (any(later > earlier).item().as<bool>())
        refuse(ErrorKind::value, "the edges of the bins must either ascend or descend");
    return edges.size() - searchsorted(flip(edges), values, side);
}

Array isin(const ArrayArg& values, const Array& members, bool invert) {
    if (members.size() == 0)
        return full(values.placement(), values.shape(), invert, DType::boolean);
    const bool are_integers = values.dtype().is_integer() && members.dtype().is_integer();
    // uint64 and a signed type promote to float64, which would round large integers.
    if (are_integers && promote(values.dtype(), members.dtype()).is_inexact())
        return isin(values, members_in_range_of(values.dtype(), members.ravel()), invert);
    const Array sorted = sort(members.ravel());
    // Leaving the last member out of the search keeps each position in bounds.
    const Array nearest = sorted[searchsorted(sorted[Slice{0, -1}], values)];
    return invert ? values != nearest : values == nearest;
}

}  // namespace anycl
