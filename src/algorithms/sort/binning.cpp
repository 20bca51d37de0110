#include "algorithms/sort/binning.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/sort/order.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl::engine {
namespace {

std::string span_of(double first, double last) {
    const auto spelled = [](double number) {
        char digits[32];
        return std::string(digits, std::to_chars(digits, std::end(digits), number).ptr);
    };
    return text::concat("from ", spelled(first), " to ", spelled(last));
}

/// Returns evenly spaced edges, rounded as NumPy's linspace() rounds them when it computes in
/// `Real`.
template <typename Real>
std::vector<double> spaced_evenly(double first, double last, std::int64_t bins) {
    const Real start = static_cast<Real>(first);
    const Real step = (static_cast<Real>(last) - start) / static_cast<Real>(bins);
    std::vector<double> edges;
    for (std::int64_t k = 0; k < bins; ++k) {
        // The volatile store rounds the product before the sum, which rules out a fused
        // multiply-add.
        const volatile Real distance = static_cast<Real>(k) * step;
        edges.push_back(distance + start);
    }
    edges.push_back(last);
    return edges;
}

Array even_edges(const Array& array, const AxisBinning& binning) {
    if (binning.bins < 1 || binning.bins > max_bins)
        refuse(ErrorKind::value, "a histogram needs 1 to ", max_bins, " bins, but got ",
               binning.bins);
    auto [first, last] = outer_edges(array, binning.range);
    const bool is_measured = !binning.range && array.size() > 0;
    if (first == last) {
        first -= 0.5;
        last += 0.5;
    }
    const DType dtype =
        array.dtype().is_inexact()
            ? array.dtype()
            : stream_of(array.placement()).device_state().demote_if_unsupported(DType::float64);
    const auto edges = is_measured && dtype != DType::float64
                           ? spaced_evenly<float>(first, last, binning.bins)
                           : spaced_evenly<double>(first, last, binning.bins);
    std::vector<std::byte> bytes;
    double previous = -HUGE_VAL;
    for (const double edge : edges) {
        const Scalar rounded = Scalar::typed(edge).to(dtype);
        if (!(std::exchange(previous, rounded.as<double>()) < rounded.as<double>())) {
            refuse(ErrorKind::value, dtype.name(), " is too coarse for ", binning.bins, " bins ",
                   span_of(first, last));
        }
        const auto* data = static_cast<const std::byte*>(rounded.data());
        bytes.insert(bytes.end(), data, data + dtype.size());
    }
    Array result(array.placement(), binning.bins + 1, dtype);
    result.write(bytes);
    return result;
}

Array checked_edges(const Array& edges) {
    require_real(edges, "the edges");
    if (edges.ndim() != 1 || edges.size() < 1 || edges.size() > max_bins) {
        refuse(ErrorKind::value, "the edges must be a vector of 1 to ", max_bins,
               " numbers, but have the shape ", edges.shape().to_string());
    }
    if (!all(edges.slice(Slice{0, -1}) <= edges.slice(Slice{1})).item().as<bool>())
        refuse(ErrorKind::value, "the edges of a histogram must ascend");
    return edges;
}

}  // namespace

void require_real(const Array& array, std::string_view role) {
    if (array.dtype().kind() > Kind::real)
        refuse(ErrorKind::type, role, " must be real numbers, but are ", array.dtype().name());
}

void require_weight_for_each(const Array& array, const Array& weights) {
    if (weights.shape() == array.shape()) return;
    refuse(ErrorKind::value, "the weights have the shape ", weights.shape().to_string(),
           ", but the array has ", array.shape().to_string());
}

Interval outer_edges(const Array& array, const std::optional<Interval>& range) {
    auto [first, last] = range.value_or(Interval(0, 1));
    if (!range && array.size() > 0) {
        // While both are held, one kernel finds them.
        const Array lowest = min(array);
        const Array highest = max(array);
        first = lowest.item().as<double>();
        last = highest.item().as<double>();
    }
    if (!std::isfinite(first) || !std::isfinite(last) || first > last) {
        refuse(ErrorKind::value, "the range of a histogram must be finite and ascend, but is ",
               span_of(first, last));
    }
    return {first, last};
}

Array bin_edges(const Array& array, const AxisBinning& binning) {
    require_real(array, "the elements of a histogram");
    return binning.edges ? checked_edges(*binning.edges) : even_edges(array, binning);
}

Array bin_numbers(const Array& array, const Array& edges) {
    const Placement& placement = array.placement();
    const DType dtype = compute_type(stream_of(placement).device_state().demote_if_unsupported(
        promote(array.dtype(), edges.dtype())));
    const std::int64_t bins = edges.size() - 1;
    const DType number = bins < 0xFFFF ? DType::uint16 : DType::uint32;
    const KernelSpec& spec =
        built_in_spec(CacheKey("bin", array.dtype(), dtype, number), [&](KernelSpec& made) {
            made.add(ParameterKind::pointer, Intent::in, "edges", dtype)
                .value("bins", DType::int64);
            made.read("element", array.dtype()).write("bin", number).name = "anycl_find_bins";
            // The guess is right for evenly spaced edges, apart from rounding, so it is checked
            // against the edges.
            declare_order(made, dtype)
                .body(text::concat(
                    "const anycl_ordered x = ", converted("element", array.dtype(), dtype),
                    R"(;
            const float share = (float)(x - edges[0]) / (float)(edges[bins] - edges[0]);
            const long guess = min((long)(fmin(fmax(share, 0.0f), 1.0f) * bins), bins - 1);
            bin = !(x >= edges[0] && x <= edges[bins]) ? bins
                  : x >= edges[guess] && x < edges[guess + 1] ? guess
                  : anycl_search(edges + 1, bins - 1, x, true);
        )"));
        });
    Array numbers = scratch(placement, array.size(), number);
    if (bins > 0) {
        launch_elementwise(
            spec, placement, array.shape(),
            {contiguous_as(edges, dtype), bins, array, numbers.reshape(array.shape())});
    }
    return numbers;
}

}  // namespace anycl::engine
