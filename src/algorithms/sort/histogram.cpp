// bincount() and the histograms, with NumPy's rules for the types of their results.
#include <algorithm>

#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/sort/bin_sums.hpp"
#include "algorithms/sort/binning.hpp"
#include "algorithms/sort/order.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace engine {
namespace {

/// Sums the weights in the widest type of their kind, and returns the sums in the weights' own
/// type.
Array weigh(const Array& numbers, std::int64_t bins, const Array& weights) {
    const DType dtype = weights.dtype();
    if (dtype.kind() == Kind::complex) {
        Array totals(numbers.placement(), bins, dtype);
        totals.real().assign(weigh(numbers, bins, weights.real()));
        totals.imag().assign(weigh(numbers, bins, weights.imag()));
        return totals;
    }
    const DType real =
        stream_of(numbers.placement()).traits().has_float64 ? DType::float64 : DType::float32;
    const DType total = dtype.is_inexact() ? real : accumulator_type(dtype);
    return contiguous_as(sum_by_bin(numbers, bins, contiguous_as(weights, total).ravel()), dtype);
}

void check_grid(const std::vector<Array>& coordinates, const GridBinning& binning) {
    if (coordinates.empty()) refuse(ErrorKind::value, "a histogram needs at least one coordinate");
    if (binning.axes.size() != 1 && binning.axes.size() != coordinates.size()) {
        refuse(ErrorKind::value, "there are bins for ", binning.axes.size(),
               " axes, but the points have ", text::counted(coordinates.size(), "coordinate"));
    }
    for (const Array& coordinate : coordinates) {
        if (coordinate.ndim() == 1 && coordinate.shape() == coordinates[0].shape()) continue;
        refuse(ErrorKind::value, "the coordinates must be vectors of one length, but got ",
               coordinates[0].shape().to_string(), " and ", coordinate.shape().to_string());
    }
    if (binning.weights) {
        require_real(*binning.weights, "the weights");
        require_weight_for_each(coordinates[0], *binning.weights);
    }
}

/// Returns each point's cell in C order, or the number of cells for a point that is in none.
Array cell_numbers(const std::vector<Array>& coordinates, const std::vector<Array>& edges,
                   std::int64_t cells) {
    const DType dtype = cells <= max_bins ? DType::int32 : DType::int64;
    Array numbers = bin_numbers(coordinates[0], edges[0]).astype(dtype);
    std::int64_t outside = edges[0].size() - 1;
    for (std::size_t axis = 1; axis < edges.size(); ++axis) {
        const std::int64_t bins = edges[axis].size() - 1;
        const Array along = bin_numbers(coordinates[axis], edges[axis]).astype(dtype);
        const Array is_inside = (numbers < outside) & (along < bins);
        outside *= bins;
        numbers = where(is_inside, numbers * bins + along, outside);
    }
    return numbers;
}

/// Divides by the volume of each cell, and by the sum of all.
Array density_in_grid(const Array& counts, const std::vector<Array>& edges) {
    Array density = counts;
    for (std::size_t axis = 0; axis < edges.size(); ++axis) {
        Shape along = Shape::filled(edges.size(), 1);
        along[axis] = counts.shape()[axis];
        density = density / diff(edges[axis]).reshape(along);
    }
    return density / sum(counts);
}

}  // namespace
}  // namespace engine

Array bincount(const Array& numbers, const std::optional<Array>& weights, std::int64_t min_bins) {
    using namespace engine;
    if (numbers.dtype() == DType::boolean)
        return bincount(numbers.astype(DType::uint8), weights, min_bins);
    if (numbers.dtype().kind() > Kind::integer)
        refuse(ErrorKind::type, "bincount counts integers, but got ", numbers.dtype().name());
    if (numbers.ndim() != 1)
        refuse(ErrorKind::value, "bincount takes a vector, but got ", numbers.shape().to_string());
    if (min_bins < 0)
        refuse(ErrorKind::value, "the minimum number of bins is negative: ", min_bins);
    if (weights) {
        require_real(*weights, "the weights");
        require_weight_for_each(numbers, *weights);
    }

    std::int64_t bins = min_bins;
    if (numbers.size() > 0) {
        // Viewed as unsigned, a negative number is the largest, so one pass finds both errors.
        const DType dtype = numbers.dtype();
        const bool is_signed = dtype.kind() == Kind::integer;
        const DType bits = is_signed ? DType(static_cast<DType::Code>(dtype.code() - 1)) : dtype;
        const auto highest = max(numbers.view(bits)).item().as<std::uint64_t>();
        if (is_signed && highest >> (8 * dtype.size() - 1) != 0)
            refuse(ErrorKind::value, "bincount takes no negative numbers");
        if (highest >= std::uint64_t{1} << 56)
            refuse(ErrorKind::value, "bincount cannot allocate a bin for each number up to ",
                   highest);
        bins = std::max(bins, static_cast<std::int64_t>(highest) + 1);
    }
    if (!weights) return sum_by_bin(numbers, bins);
    const DType total =
        stream_of(numbers.placement()).device_state().demote_if_unsupported(DType::float64);
    return sum_by_bin(numbers, bins, contiguous_as(*weights, total));
}

Histogram histogram(const Array& array, const Binning& binning) {
    using namespace engine;
    if (binning.weights) {
        require_order(binning.weights->dtype());
        require_weight_for_each(array, *binning.weights);
    }
    const Array edges = bin_edges(array, {binning.bins, binning.range, binning.edges});
    const std::int64_t bins = edges.size() - 1;
    const Array numbers = bin_numbers(array, edges);
    Array counts =
        binning.weights ? weigh(numbers, bins, *binning.weights) : sum_by_bin(numbers, bins);
    if (binning.density) {
        const DType real =
            stream_of(array.placement()).device_state().demote_if_unsupported(DType::float64);
        counts = counts / diff(edges).astype(real) / sum(counts);
    }
    return {counts, edges};
}

GridHistogram histogramdd(const ArrayListArg& coordinates, const GridBinning& binning) {
    using namespace engine;
    check_grid(coordinates, binning);
    std::vector<Array> edges;
    Shape shape;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
        edges.push_back(bin_edges(coordinates[axis], binning.axes[axis % binning.axes.size()]));
        shape.push_back(edges.back().size() - 1);
    }
    const Placement& placement = coordinates[0].placement();
    const DType real = device_state_of(placement).demote_if_unsupported(DType::float64);
    const std::int64_t cells = checked_size(shape, real);
    if (cells == 0) return {Array(placement, shape, real), edges};

    const Array numbers = cell_numbers(coordinates, edges, cells);
    const Array totals = binning.weights
                             ? sum_by_bin(numbers, cells, contiguous_as(*binning.weights, real))
                             : sum_by_bin(numbers, cells).astype(real);
    const Array counts = totals.reshape(shape);
    return {binning.density ? density_in_grid(counts, edges) : counts, edges};
}

}  // namespace anycl
