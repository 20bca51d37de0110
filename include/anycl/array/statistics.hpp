// Quantiles and other order statistics, covariances, and more about histograms.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include <anycl/array/array_arg.hpp>
#include <anycl/array/reductions.hpp>

namespace anycl {

/// Says how a quantile is estimated from the sorted elements. The first nine are the definitions 1
/// to 9 of Hyndman and Fan. The others round the position of `linear` to an element, or for
/// `midpoint` to the middle between two.
enum class QuantileMethod {
    inverted_cdf,
    averaged_inverted_cdf,
    closest_observation,
    interpolated_inverted_cdf,
    hazen,
    weibull,
    linear,
    median_unbiased,
    normal_unbiased,
    lower,
    higher,
    midpoint,
    nearest,
};

/// Says which quantiles are wanted. A number, numbers in braces, a vector and an array convert to
/// it. Their shape comes first in the result's.
struct Probabilities {
    Probabilities(double value) : values{value} {}
    Probabilities(std::initializer_list<double> list) : Probabilities(std::vector(list)) {}
    Probabilities(std::vector<double> list) : values(std::move(list)), shape(std::ssize(values)) {}
    /// Waits for the device, as the values must be checked.
    Probabilities(const Array& array);

    std::vector<double> values;
    Shape shape;
    DType dtype = DType::float64;
    /// Plain numbers are weak, so that the quantiles of float32 elements are float32.
    bool is_weak = true;
};

/// Holds the arguments of quantile(), as in `quantile(a, {0.25, 0.75}, {.axes = 0})`.
struct QuantileOptions {
    std::optional<Axes> axes = {};
    bool keep_dims = false;
    QuantileMethod method = QuantileMethod::linear;
    /// Only QuantileMethod::inverted_cdf takes weights. They have the array's shape, or the sizes
    /// of the reduced axes in their order. The call waits for the device to check them.
    std::optional<Array> weights = {};
};

/// Returns the values below which the fractions `q` of the elements lie, or NaN if an element is
/// NaN. A few quantiles of many elements are selected without a sort.
Array quantile(const ArrayArg& array, const Probabilities& q, const QuantileOptions& options = {});
/// Works as quantile() does, with `q` from 0 to 100.
Array percentile(const ArrayArg& array, const Probabilities& q,
                 const QuantileOptions& options = {});

// These leave NaNs out. Where nothing is left, the result is NaN.
Array nanquantile(const ArrayArg& array, const Probabilities& q,
                  const QuantileOptions& options = {});
Array nanpercentile(const ArrayArg& array, const Probabilities& q,
                    const QuantileOptions& options = {});
Array nanmedian(const ArrayArg& array, const ReduceOptions& options = {});

// These leave NaNs out too. They wait for the device, and throw where nothing is left.
Array nanargmin(const ArrayArg& array, const ReduceOptions& options = {});
Array nanargmax(const ArrayArg& array, const ReduceOptions& options = {});

/// Sorts along the last axis, and converts to complex128, or from integers of up to 16 bits to
/// complex64. Complex numbers keep their type.
Array sort_complex(const ArrayArg& array);

/// Holds the arguments of cov() and corrcoef(), as in `cov(table, {.rows_are_variables = false})`.
struct CovarianceOptions {
    /// These variables follow those of the first argument.
    std::optional<Array> more_variables = {};
    /// If false, each column is a variable, and each row an observation.
    bool rows_are_variables = true;
    /// The sums of products are divided by the number of observations less this.
    std::int64_t ddof = 1;
    /// These say how often each observation occurred, and how reliable it is. With either, the call
    /// waits for the device to check them, and the result has double precision.
    std::optional<Array> frequency_weights = {};
    std::optional<Array> reliability_weights = {};
    /// The default is float64, or complex128 for complex variables.
    std::optional<DType> dtype = {};
};
/// Returns the covariance of each pair of variables. That of a single variable is 0-d.
Array cov(const ArrayArg& variables, const CovarianceOptions& options = {});
/// Returns Pearson's correlation coefficient of each pair of variables.
Array corrcoef(const ArrayArg& variables, const CovarianceOptions& options = {});

// The functions below wait for the device.

/// Names a rule for the width of a histogram's bins. `fd` is that of Freedman and Diaconis.
/// `automatic` is the narrower of `sturges` and `fd`, but at least half as wide as `sqrt`.
enum class BinEstimator { automatic, fd, doane, scott, stone, rice, sturges, sqrt };
/// Returns how many bins of equal width suit the elements in `range`, as in
/// `histogram(a, {.bins = estimate_bins(a)})`.
std::int64_t estimate_bins(const ArrayArg& array, BinEstimator estimator = BinEstimator::automatic,
                           const std::optional<std::pair<double, double>>& range = {});

/// Holds the bins along one axis of a grid. The members mean what those of Binning do.
struct AxisBinning {
    std::int64_t bins = 10;
    std::optional<std::pair<double, double>> range = {};
    std::optional<Array> edges = {};
};
/// Holds the arguments of histogramdd(), as in `histogramdd({x, y}, {.axes = {{4}, {6}}})`.
struct GridBinning {
    /// There is one for each coordinate, or one for all.
    std::vector<AxisBinning> axes = {{}};
    /// With weights, each cell holds their sum in place of a count.
    std::optional<Array> weights = {};
    /// If true, the result is scaled so that its integral is 1.
    bool density = false;
};
struct GridHistogram {
    /// These are float64, and have an axis for each coordinate.
    Array counts;
    std::vector<Array> edges;
};
/// Counts the points in each cell of a grid, and ignores those outside it. There is a vector for
/// each coordinate, with an element for each point.
GridHistogram histogramdd(const ArrayListArg& coordinates, const GridBinning& binning = {});
inline GridHistogram histogram2d(const ArrayArg& x, const Array& y,
                                 const GridBinning& binning = {}) {
    return histogramdd({x, y}, binning);
}

}  // namespace anycl
