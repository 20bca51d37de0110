// Sorting, and what is built on it. The order is NumPy's: NaN comes last, the two zeros are equal,
// and complex numbers go by their real part first. All sorts are stable.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl {

Array sort(const Array& array, std::int64_t axis = -1);
/// The positions, as int64, from which sort() takes its elements.
Array argsort(const Array& array, std::int64_t axis = -1);
/// Like argsort() by the last of `keys`. The one before it breaks ties, and so on.
Array lexsort(const std::vector<Array>& keys, std::int64_t axis = -1);

/// Where among its equals a value is put.
enum class SearchSide { left, right };
/// For each of `values`, the int64 position at which it would keep a vector sorted.
Array searchsorted(const Array& sorted, const Array& values, SearchSide side = SearchSide::left);

// The rest wait for the device, as the size of the result depends on the elements.

/// `unique(a, {.counts = true})`
struct UniqueWith {
    bool index = false;
    bool inverse = false;
    bool counts = false;
    /// Whether all NaNs are one value.
    bool equal_nan = true;
};
/// What was not asked for is null.
struct Unique {
    /// Sorted.
    Array values;
    /// Where each first occurs, counted in C's order.
    Array index;
    /// Which of them each element is, in the shape of the input.
    Array inverse;
    Array counts;
};
Unique unique(const Array& array, const UniqueWith& with = {});

/// How often each number from 0 on occurs in a vector of integers, as int64. With weights, the sum
/// of its weights, as float64. On one device, the same input always gives the same result.
Array bincount(const Array& numbers, const std::optional<Array>& weights = {},
               std::int64_t min_bins = 0);

/// `histogram(a, {.bins = 64, .range = {{0, 1}}})`
struct Binning {
    /// So many bins of one width, over `range` or else from the least element to the greatest.
    std::int64_t bins = 10;
    std::optional<std::pair<double, double>> range = {};
    /// In place of those two: ascending edges. Only the last bin includes its upper edge.
    std::optional<Array> edges = {};
    /// Summed in place of a count, and in their own type.
    std::optional<Array> weights = {};
    /// Scales the result so that its integral is 1.
    bool density = false;
};
struct Histogram {
    Array counts;
    Array edges;
};
/// Elements outside the edges are left out. It is as repeatable as bincount().
Histogram histogram(const Array& array, const Binning& binning = {});

}  // namespace anycl
