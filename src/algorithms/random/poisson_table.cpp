#include "algorithms/random/poisson_table.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/random/draw.hpp"

namespace anycl::engine {
namespace {

/// The table has about 18 entries for each standard deviation.
constexpr double max_tabulated_mean = 1 << 16;
/// The table's upload waits for the device, which would slow a smaller draw down.
constexpr std::int64_t min_tabulated_draws = 1 << 18;

/// 64 random bits give the count `lowest`, plus one for each of `last_bits` that they exceed.
struct PoissonTable {
    std::int64_t lowest;
    std::vector<std::uint64_t> last_bits;
};

PoissonTable poisson_table(double mean) {
    const auto mode = static_cast<std::int64_t>(mean);
    // The weights are relative to the mode's, and end where no pattern of bits is left for them.
    constexpr double negligible = 0x1p-65;
    std::deque<double> weights{1};
    std::int64_t lowest = mode;
    for (; lowest > 0 && weights.front() > negligible; --lowest)
        weights.push_front(weights.front() * static_cast<double>(lowest) / mean);
    for (std::int64_t count = mode + 1; weights.back() > negligible; ++count)
        weights.push_back(weights.back() * mean / static_cast<double>(count));

    const double scale = 0x1p64 / std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto patterns = [&](std::size_t index) {
        return static_cast<std::uint64_t>(std::round(weights[index] * scale));
    };
    // Each tail is added up from its own end, which keeps it accurate. The mode gets what is left.
    const auto peak = static_cast<std::size_t>(mode - lowest);
    std::vector<std::uint64_t> last_bits;
    std::uint64_t below = 0;
    for (std::size_t index = 0; index < peak; ++index) {
        below += patterns(index);
        if (below > 0) last_bits.push_back(below - 1);
    }
    const auto lower_entries = static_cast<std::ptrdiff_t>(last_bits.size());
    std::uint64_t above = 0;
    for (std::size_t index = weights.size() - 1; index > peak; --index) {
        above += patterns(index);
        last_bits.push_back(~above);
    }
    std::reverse(last_bits.begin() + lower_entries, last_bits.end());
    return {mode - lower_entries, last_bits};
}

}  // namespace

bool repays_poisson_table(const Shape& shape, double mean) {
    return mean <= max_tabulated_mean && shape.product() >= min_tabulated_draws;
}

Array tabulated_poisson(RandomSampler& sampler, const Shape& shape, double mean) {
    const PoissonTable table = poisson_table(mean);
    const Array last_bits = to_device(sampler.placement(), table.last_bits);
    const Array bits = Draw(sampler, shape)
                           .variates("bounded_integer", {Scalar::typed(std::uint64_t{0}),
                                                         Scalar::typed(~std::uint64_t{0})});
    Array steps = searchsorted(last_bits, bits);
    if (table.lowest == 0) return steps;
    return steps + table.lowest;
}

}  // namespace anycl::engine
