// Each row gets a fixed-point accumulator that spans all the terms' bits. It is cut into limbs of
// int64, which have so many spare bits that they need no carries. The first limb starts at the
// largest term, so that most terms touch no other.
#include "algorithms/ufunc/exact_sums.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

namespace anycl::engine {
namespace {

/// With fewer rows, atomics wait for each other for longer than a sort takes.
constexpr std::int64_t min_exactly_summed_rows = 4096;
/// Atomics are quick only in a GPU's cache, so each pass over the terms serves one band of rows.
constexpr std::int64_t max_rows_in_band = 1 << 21;
/// More passes than this take as long as a sort.
constexpr std::int64_t max_bands_of_rows = 4;

/// Whether a sample finds a row that gets over 3% of the updates, whose atomics would form a queue.
bool has_crowded_row(const Array& keys) {
    constexpr std::int64_t samples = 256;
    constexpr std::size_t crowd = 8;
    // An odd step is unlikely to match a period of the keys.
    auto sample =
        keys[Slice{0, keys.size(), (keys.size() / samples) | 1}].to_vector<std::uint64_t>();
    std::ranges::sort(sample);
    for (std::size_t last = crowd; last < sample.size(); ++last) {
        if (sample[last] == sample[last - crowd]) return true;
    }
    return false;
}

struct FixedPoint {
    /// Every term's magnitude is below 2 to this power.
    int top;
    /// A term has this many bits in each limb.
    int limb_bits;
    std::int64_t limbs;
};

/// Returns nothing where integers would lose something: an infinity, NaN, or the sign of a zero.
std::optional<FixedPoint> fixed_point_for(const Array& totals, const Array& terms) {
    // All three are asked for before any is read, so that they share kernels and one wait.
    const Array largest = max(abs(terms));
    const Array smallest = min(where(terms == 0, HUGE_VALF, abs(terms)));
    const Array has_minus_zero = any(totals.view(DType::uint32) == 0x80000000U);
    const auto high = largest.item().as<double>();
    if (!std::isfinite(high) || has_minus_zero.item().as<bool>()) return std::nullopt;

    const int limb_bits = std::countl_zero(static_cast<std::uint64_t>(terms.size())) - 1;
    if (high == 0) return FixedPoint{0, limb_bits, 1};
    const int top = std::ilogb(high) + 1;
    const int bottom =
        std::ilogb(smallest.item().as<double>()) + 1 - std::numeric_limits<float>::digits;
    return FixedPoint{top, limb_bits, divide_up(top - bottom, limb_bits)};
}

void add_limbs(KernelSpec& spec, Intent intent) {
    spec.add(ParameterKind::pointer, intent, "limbs", DType::int64).value("size", DType::int64);
    spec.value("rows", DType::int64).value("scale", DType::float64).value("radix", DType::float64);
}

/// Only the keys from `first` up to `end` count. Each operation on `rest` is exact.
const KernelSpec& adding_to_limbs(DType key) {
    return built_in_spec(CacheKey("add to limbs", key), [&](KernelSpec& made) {
        made.declare("#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
        add_limbs(made, Intent::in_out);
        made.value("first", DType::int64).value("end", DType::int64);
        made.read("key", key).read("term", DType::float32).name = "anycl_add_to_limbs";
        made.body(R"(
            double rest = first <= key && key < end ? term * scale : 0;
            for (long at = key; rest != 0 && at < size; at += rows) {
                const long digit = (long)rest;
                if (digit != 0) atom_add(limbs + at, digit);
                rest = (rest - digit) * radix;
            }
        )");
    });
}

/// A row that nothing changes keeps its bits, even those of a NaN.
const KernelSpec& rounding_limbs() {
    return built_in_spec(CacheKey("round limbs"), [&](KernelSpec& made) {
        add_limbs(made, Intent::in);
        made.add(ParameterKind::element, Intent::in_out, "total", DType::float32);
        made.name = "anycl_round_limbs";
        made.body(R"(
            double sum = total, unit = 1 / scale;
            for (long at = i; at < size; at += rows, unit /= radix) sum += limbs[at] * unit;
            if (sum != total && !isnan(sum)) total = (float)sum;
        )");
    });
}

}  // namespace

bool try_exact_sums(const FoldStep& step, const Array& matrix, const Array& keys,
                    const Array& terms) {
    const Placement& placement = matrix.placement();
    const DeviceTraits& traits = stream_of(placement).traits();
    const std::int64_t rows = matrix.shape()[0];
    const bool adds_float32 = step.operation == Operation::add && step.total == DType::float32 &&
                              step.term == DType::float32;
    const bool is_forward_vector = matrix.shape()[1] == 1 && matrix.strides()[0] > 0;
    if (!adds_float32 || !is_forward_vector || !traits.has_int64_atomics || !traits.has_float64)
        return false;
    if (rows < min_exactly_summed_rows ||
        rows > std::min(keys.size(), max_bands_of_rows * max_rows_in_band))
        return false;

    const Array totals = matrix.slice({Slice{}, 0});
    const Array column = terms.slice({Slice{}, 0});
    const std::optional<FixedPoint> format = fixed_point_for(totals, column);
    // The limbs may take as much memory as a sort would.
    if (!format || format->limbs * rows > 2 * keys.size() || has_crowded_row(keys)) return false;

    const Array limbs = scratch(placement, format->limbs * rows, DType::int64);
    limbs.assign(0);
    const double scale = std::ldexp(1.0, format->limb_bits - format->top);
    const double radix = std::ldexp(1.0, format->limb_bits);
    const std::int64_t band = divide_up(rows, divide_up(rows, max_rows_in_band));
    for (std::int64_t first = 0; first < rows; first += band) {
        launch_elementwise(
            adding_to_limbs(keys.dtype()), placement, keys.shape(),
            {limbs, limbs.size(), rows, scale, radix, first, first + band, keys, column});
    }
    launch_elementwise(rounding_limbs(), placement, totals.shape(),
                       {limbs, limbs.size(), rows, scale, radix, totals});
    return true;
}

}  // namespace anycl::engine
