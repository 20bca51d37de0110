// NumPy's rules for the edges of a histogram's bins, and the search for each element's bin.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <anycl/array/statistics.hpp>

namespace anycl::engine {

using Interval = std::pair<double, double>;

inline constexpr std::int64_t max_bins = (std::int64_t{1} << 31) - 1;

/// Refuses complex numbers and records. `role` names the array in the message.
void require_real(const Array& array, std::string_view role);
void require_weight_for_each(const Array& array, const Array& weights);

/// Returns `range`, or else the least and the greatest element. It refuses what is not finite.
Interval outer_edges(const Array& array, const std::optional<Interval>& range);
/// Returns the binning's own edges after checking them, or else evenly spaced ones.
Array bin_edges(const Array& array, const AxisBinning& binning);
/// Returns each element's bin, or the number of bins for an element that is in none.
Array bin_numbers(const Array& array, const Array& edges);

}  // namespace anycl::engine
