// The rules that choose the width of a histogram's bins from its elements.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <anycl/array/operations.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/sorting.hpp>
#include <anycl/array/statistics.hpp>

#include "algorithms/sort/binning.hpp"
#include "array/device/state.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Estimates from at least one element, all of which are finite and within the histogram's range.
class BinWidths {
public:
    BinWidths(const Array& elements, const std::optional<Interval>& range)
        : elements_(elements), range_(range), count_(static_cast<double>(elements.size())) {
        const auto [lowest, highest] = outer_edges(elements, {});
        extent_ = rounded(highest - lowest);
    }

    /// Returns the number of bins, which may be too large for an integer.
    double bins(BinEstimator estimator) const {
        double width = extent_ == 0 ? 0 : width_by(estimator);
        if (width == 0) return 1;
        if (!elements_.dtype().is_inexact()) width = std::max(width, 1.0);
        if (range_) return std::ceil((range_->second - range_->first) / width);
        // Where these rules aim at a whole number of bins, NumPy's rounding decides on one more.
        const bool is_narrow = estimator == BinEstimator::rice || estimator == BinEstimator::stone;
        return std::ceil(is_narrow ? rounded(extent_ / width) : extent_ / width);
    }

private:
    double width_by(BinEstimator estimator) const {
        switch (estimator) {
            case BinEstimator::automatic:
                return std::min(width_by(BinEstimator::sturges),
                                std::max(by_quartiles(), width_by(BinEstimator::sqrt) / 2));
            case BinEstimator::fd: return by_quartiles();
            case BinEstimator::doane: return by_skewness();
            case BinEstimator::scott:
                return std::cbrt(24 * std::sqrt(std::numbers::pi) / count_) * deviation();
            case BinEstimator::stone: return by_cross_validation();
            case BinEstimator::rice: return divided_into(2 * std::pow(count_, 1.0 / 3));
            case BinEstimator::sturges: return extent_ / (std::log2(count_) + 1);
            case BinEstimator::sqrt: return extent_ / std::sqrt(count_);
        }
        refuse(ErrorKind::value, "there is no such estimator of bins");
    }

    /// Rounds as arithmetic on the elements does.
    double rounded(double number) const {
        return Scalar::typed(number).to(mean_type(elements_.dtype())).as<double>();
    }

    double divided_into(double parts) const { return rounded(extent_ / rounded(parts)); }

    double deviation() const { return stddev(elements_).item().as<double>(); }

    double by_quartiles() const {
        // NumPy interpolates them in double precision.
        Probabilities quarters{0.25, 0.75};
        quarters.is_weak = !stream_of(elements_.placement()).traits().has_float64;
        const Array quartiles = quantile(elements_, quarters);
        const auto quartile = [&](int which) { return quartiles.slice(which).item().as<double>(); };
        return 2 * (quartile(1) - quartile(0)) * std::pow(count_, -1.0 / 3);
    }

    /// Doane's rule adds bins to those of Sturges for the skewness, in units of its standard error.
    double by_skewness() const {
        const double sigma = deviation();
        if (count_ <= 2 || sigma == 0) return 0;
        const Array scores = (elements_ - mean(elements_)) / sigma;
        const auto skewness = mean(scores * scores * scores).item().as<double>();
        const double error = std::sqrt(6 * (count_ - 2) / ((count_ + 1) * (count_ + 3)));
        return extent_ / (1 + std::log2(count_) + std::log2(1 + std::abs(skewness) / error));
    }

    /// Stone's rule tries each number of bins, for the least estimate of the density's squared
    /// error when one element is left out.
    double by_cross_validation() const {
        const auto most = std::max<std::int64_t>(100, static_cast<std::int64_t>(std::sqrt(count_)));
        double best_width = 0;
        double least_risk = HUGE_VAL;
        for (std::int64_t bins = 1; bins <= most; ++bins) {
            const Array counts = histogram(elements_, {.bins = bins, .range = range_}).counts;
            double squares = 0;
            for (const std::int64_t count : counts.to_vector<std::int64_t>())
                squares += std::pow(static_cast<double>(count) / count_, 2);
            const double width = divided_into(static_cast<double>(bins));
            const double risk = (2 - (count_ + 1) * squares) / width;
            if (risk < least_risk) {
                least_risk = risk;
                best_width = width;
            }
        }
        return best_width;
    }

    Array elements_;
    std::optional<Interval> range_;
    double count_;
    /// This is the greatest element less the least.
    double extent_ = 0;
};

}  // namespace

std::int64_t estimate_bins(const ArrayArg& array, BinEstimator estimator,
                           const std::optional<std::pair<double, double>>& range) {
    require_real(array, "the elements of a histogram");
    Array elements = array.dtype() == DType::boolean ? array.astype(DType::uint8) : Array(array);
    std::optional<Interval> span;
    if (range) {
        span = outer_edges(array, range);
        if (span->first == span->second) span = {span->first - 0.5, span->second + 0.5};
        elements = compress(elements, (elements >= span->first) & (elements <= span->second));
    }
    if (elements.size() == 0) return 1;
    const double bins = BinWidths(elements, span).bins(estimator);
    if (!(bins <= static_cast<double>(max_bins)))
        refuse(ErrorKind::value, "the estimator asks for more than ", max_bins, " bins");
    return std::max<std::int64_t>(static_cast<std::int64_t>(bins), 1);
}

}  // namespace anycl
