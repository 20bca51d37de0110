// Sorting, and what is built on it. The order is NumPy's: NaN comes last, the two zeros are equal,
// and complex numbers go by their real part first. All sorts are stable.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <anycl/array/array_arg.hpp>
#include <anycl/array/reductions.hpp>

namespace anycl {

/// Returns a copy that is sorted in ascending order along an axis.
Array sort(const Array& array, std::int64_t axis = -1);
/// Returns the int64 positions from which sort() takes its elements.
Array argsort(const Array& array, std::int64_t axis = -1);
/// Returns the positions that sort by the last of `keys`. The key before it breaks ties, and so on.
Array lexsort(const std::vector<Array>& keys, std::int64_t axis = -1);

/// Returns a copy in which each position in `kth` holds the element that sort() would put there,
/// with no greater element before it and no smaller one after it. It costs as much as sort().
Array partition(const ArrayArg& array, const std::vector<std::int64_t>& kth,
                std::int64_t axis = -1);
/// Returns the int64 positions from which partition() takes its elements.
Array argpartition(const ArrayArg& array, const std::vector<std::int64_t>& kth,
                   std::int64_t axis = -1);
/// Partitions around a single position.
inline Array partition(const ArrayArg& array, std::int64_t kth, std::int64_t axis = -1) {
    return partition(array, std::vector{kth}, axis);
}
/// Returns the positions that partition around a single position.
inline Array argpartition(const ArrayArg& array, std::int64_t kth, std::int64_t axis = -1) {
    return argpartition(array, std::vector{kth}, axis);
}

/// Returns the middle element in sorted order, or the mean() of the two middle ones, in the type
/// that mean() gives. The result is NaN if an element is.
Array median(const ArrayArg& array, const ReduceOptions& options = {});

/// Says whether a value goes before (left) or after (right) the elements that equal it.
enum class SearchSide { left, right };
/// Returns, for each of `values`, the int64 position at which inserting it keeps a vector sorted.
Array searchsorted(const Array& sorted, const Array& values, SearchSide side = SearchSide::left);
/// Searches `array[sorter]`, where `sorter` holds the positions that sort the vector.
Array searchsorted(const Array& array, const Array& values, SearchSide side, const Array& sorter);

// The functions below may wait for the device, to check an argument or to size the result.

/// Returns the int64 number of each value's bin, where bin i lies between `edges[i - 1]` and
/// `edges[i]`. The edges ascend or descend. A bin includes its lower edge, or if `right` its upper.
Array digitize(const ArrayArg& values, const Array& edges, bool right = false);
/// Returns whether each of `values` is among `members`, or with `invert` whether it is not.
Array isin(const ArrayArg& values, const Array& members, bool invert = false);

/// Says what unique() returns besides the values, as in `unique(a, {.counts = true})`.
struct UniqueWith {
    bool index = false;
    bool inverse = false;
    bool counts = false;
    /// If true, all NaNs count as one value.
    bool equal_nan = true;
};
/// Holds the results of unique(). An array that was not requested is null.
struct Unique {
    /// These are the distinct values, in ascending order.
    Array values;
    /// These are the positions in the flattened input at which each value first occurs.
    Array index;
    /// These are the positions in `values` of the input's elements, in the shape of the input.
    Array inverse;
    /// These are the numbers of times that each value occurs.
    Array counts;
};
/// Finds the distinct elements.
Unique unique(const Array& array, const UniqueWith& with = {});
/// Finds the distinct slices along an axis, such as the rows of a matrix, in lexicographic order.
/// Positions count along that axis. Unless the array is a vector, NaN equals no other NaN.
Unique unique(const Array& array, const UniqueWith& with, std::int64_t axis);

/// Counts how often each number from 0 on occurs in a vector of integers, as int64. With weights,
/// it sums each number's weights, as float64. On one device, the result is reproducible.
Array bincount(const Array& numbers, const std::optional<Array>& weights = {},
               std::int64_t min_bins = 0);

/// Holds the arguments of histogram(), as in `histogram(a, {.bins = 64, .range = {{0, 1}}})`.
struct Binning {
    /// The bins have equal widths, and span `range`, or else the least to the greatest element.
    std::int64_t bins = 10;
    std::optional<std::pair<double, double>> range = {};
    /// Ascending edges replace `bins` and `range`. Only the last bin includes its upper edge.
    std::optional<Array> edges = {};
    /// With weights, each bin holds their sum, in their own type, in place of a count.
    std::optional<Array> weights = {};
    /// If true, the result is scaled so that its integral is 1.
    bool density = false;
};
/// Holds the results of histogram(). There is one edge more than there are counts.
struct Histogram {
    Array counts;
    Array edges;
};
/// Counts the elements in each bin, and ignores those outside the edges. On one device, the result
/// is reproducible.
Histogram histogram(const Array& array, const Binning& binning = {});

}  // namespace anycl
