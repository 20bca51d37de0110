// shares_memory(). The bytes of a view lie at its lowest address plus a sum of multiples of its
// strides, and also at its highest address less such a sum. So two views meet if the strides of
// both can add up to the distance from the lowest byte of one to the highest byte of the other.
#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include <anycl/array/overlap.hpp>

#include "array/layout.hpp"
#include "array/memory/storage.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Stands for the multiples of `stride` from 0 up to and including `reach`.
struct StrideRange {
    std::int64_t stride;
    std::int64_t reach;
};

/// Returns the ranges of both arrays by ascending stride. Two that leave no gaps become one.
std::vector<StrideRange> stride_ranges_of(const Array& first, const Array& second) {
    std::vector<StrideRange> ranges{{1, first.dtype().size() + second.dtype().size() - 2}};
    for (const Array* array : {&first, &second}) {
        for (std::size_t axis = 0; axis < array->ndim(); ++axis) {
            if (array->shape()[axis] == 1 || array->strides()[axis] == 0) continue;
            const std::int64_t stride = std::abs(array->strides()[axis]);
            ranges.push_back({stride, stride * (array->shape()[axis] - 1)});
        }
    }
    std::ranges::sort(ranges, {}, &StrideRange::stride);
    std::vector<StrideRange> merged;
    for (const StrideRange& range : ranges) {
        const auto finer = std::ranges::find_if(merged, [&](const StrideRange& each) {
            return range.stride % each.stride == 0 && range.stride <= each.reach + each.stride;
        });
        if (finer == merged.end()) {
            merged.push_back(range);
        } else {
            finer->reach += range.reach;
        }
    }
    return merged;
}

/// Returns whether one multiple from each range can add up to `sum`. It tries the multiples of the
/// largest stride, and gives up once `work_left` is negative.
bool can_add_up_to(std::int64_t sum, std::span<const StrideRange> ranges, std::int64_t& work_left) {
    if (ranges.empty()) return sum == 0;
    std::int64_t reach = 0;
    for (const StrideRange& range : ranges) reach += range.reach;
    // What the larger strides cannot divide, the smaller ones must be able to make up.
    std::int64_t divisor = 0;
    std::int64_t reach_of_smaller = reach;
    for (std::size_t i = ranges.size(); i-- > 0;) {
        divisor = std::gcd(divisor, ranges[i].stride);
        reach_of_smaller -= ranges[i].reach;
        if (sum % divisor > reach_of_smaller) return false;
    }
    const StrideRange& largest = ranges.back();
    const std::int64_t least = std::max<std::int64_t>(sum - (reach - largest.reach), 0);
    for (std::int64_t part = std::min(sum - sum % largest.stride, largest.reach);
         part >= least && --work_left >= 0; part -= largest.stride) {
        if (can_add_up_to(sum - part, ranges.first(ranges.size() - 1), work_left)) return true;
    }
    return false;
}

}  // namespace

std::optional<bool> shares_memory(const ArrayArg& first, const Array& second,
                                  std::int64_t max_work) {
    if (first.size() == 0 || second.size() == 0 || !may_overlap(first, second)) return false;
    if (max_work <= 0) return std::nullopt;
    const std::int64_t lowest = first.storage()->origin() + byte_range_of(first).first;
    const std::int64_t highest = second.storage()->origin() + byte_range_of(second).end - 1;
    std::int64_t work_left = max_work;
    if (can_add_up_to(highest - lowest, stride_ranges_of(first, second), work_left)) return true;
    return work_left < 0 ? std::nullopt : std::optional(false);
}

bool shares_memory(const ArrayArg& first, const Array& second) {
    return shares_memory(first, second, std::numeric_limits<std::int64_t>::max()).value_or(true);
}

}  // namespace anycl
