#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/sort/sort_rows.hpp"
#include "array/device/state.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

template <typename Key>
bool sorts_before(Key left, Key right) {
    if constexpr (std::floating_point<Key>) {
        if (std::isnan(right)) return !std::isnan(left);
    }
    return left < right;
}

/// Returns the stable order of each row of `length` keys.
template <typename Key>
std::vector<std::int64_t> order_of(const std::vector<Key>& keys, std::int64_t length) {
    std::vector<std::int64_t> order(keys.size());
    for (std::int64_t row = 0; row < std::ssize(keys); row += length) {
        const auto first = order.begin() + row;
        std::iota(first, first + length, 0);
        std::stable_sort(first, first + length, [&](std::int64_t left, std::int64_t right) {
            return sorts_before(keys[row + left], keys[row + right]);
        });
    }
    return order;
}

template <typename Key>
std::vector<Key> in_order(const std::vector<Key>& keys, std::int64_t length) {
    const auto order = order_of(keys, length);
    std::vector<Key> sorted(keys.size());
    for (std::int64_t k = 0; k < std::ssize(keys); ++k) sorted[k] = keys[k - k % length + order[k]];
    return sorted;
}

ANYCL_IN_EACH_VARIANT(Sorts);

TEST_P(Sorts, SortRowsOfEveryLength) {
    const std::pair<std::int64_t, std::int64_t> shapes[] = {
        {1, 1},    {700, 3},  {9, 64},   {9, 65},   {3, 1000}, {1, 4096},
        {1, 4097}, {3, 6143}, {1, 6144}, {2, 6145}, {1, 70001}};
    for (const auto& [rows, length] : shapes) {
        const auto keys = random_values<std::int32_t>(rows * length, INT32_MIN, INT32_MAX);
        const Array sorted = sort(to_device(queue, keys).reshape({rows, length}));
        EXPECT_EQ(sorted.to_vector<std::int32_t>(), in_order(keys, length)) << length;
    }
}

TEST_P(Sorts, KeepEqualsInOrderWithNanLast) {
    const double nan = std::nan("");
    const double kinds[] = {0.0, -0.0, nan, -nan, HUGE_VAL, -HUGE_VAL, 5e-324, -5e-324, 1.5, -1e9};
    for (const std::int64_t length : {50, 500, 66000}) {
        std::vector<double> keys;
        for (const int kind : random_values<int>(length, 0, 9)) keys.push_back(kinds[kind]);
        const std::vector<float> narrow(keys.begin(), keys.end());
        const Array order =
            argsort(has_float64() ? to_device(queue, keys) : to_device(queue, narrow));
        EXPECT_EQ(order.to_vector<std::int64_t>(),
                  has_float64() ? order_of(keys, length) : order_of(narrow, length));
    }
}

TEST_P(Sorts, TakeAnyAxisAndStrides) {
    const Array table = to_device(queue, std::vector{5, 1, 9, -2, 7, 3}).reshape({2, 3});
    EXPECT_THAT(sort(table, 0).to_vector<int>(), ElementsAre(-2, 1, 3, 5, 7, 9));
    EXPECT_THAT(sort(table.slice(1)).to_vector<int>(), ElementsAre(-2, 3, 7));
    EXPECT_EQ(sort(table.slice(Slice{0, 0}), 0).shape(), Shape({0, 3}));

    const auto keys = random_values<std::int32_t>(70000, -99, 99);
    const Array backwards = to_device(queue, keys).slice(Slice{.step = -1});
    EXPECT_EQ(sort(backwards).to_vector<std::int32_t>(), in_order(keys, 70000));

    EXPECT_ERROR(sort(table, 2), "axis 2");
    EXPECT_ERROR(sort(table.view(DType::record_of(12))), "have no order");
    EXPECT_ERROR(lexsort({table, backwards}), "all keys need one shape");
}

TEST_P(Sorts, SearchAndFindUniqueElements) {
    const Array numbers = to_device(queue, std::vector<float>{7, NAN, -1, 7, NAN, 2, 7});
    const Array sought = to_device(queue, std::vector<float>{-5, 7, 8, NAN});
    EXPECT_THAT(searchsorted(sort(numbers), sought).to_vector<std::int64_t>(),
                ElementsAre(0, 2, 5, 5));
    EXPECT_THAT(searchsorted(sort(numbers), sought, SearchSide::right).to_vector<std::int64_t>(),
                ElementsAre(0, 5, 5, 7));
    EXPECT_ERROR(searchsorted(numbers.reshape({1, 7}), sought), "only a vector");

    const Unique found = unique(numbers, {.index = true, .inverse = true, .counts = true});
    EXPECT_THAT(found.values.to_vector<float>(), ElementsAre(-1, 2, 7, testing::IsNan()));
    EXPECT_THAT(found.index.to_vector<std::int64_t>(), ElementsAre(2, 5, 0, 1));
    EXPECT_THAT(found.inverse.to_vector<std::int64_t>(), ElementsAre(2, 3, 0, 2, 3, 1, 2));
    EXPECT_THAT(found.counts.to_vector<std::int64_t>(), ElementsAre(1, 1, 3, 2));
    EXPECT_EQ(unique(numbers, {.equal_nan = false}).values.size(), 5);
}

/// These tests use small tiles, so that Oclgrind gets through many.
struct TiledSort : testing::TestWithParam<std::pair<bool, std::int64_t>> {};
INSTANTIATE_TEST_SUITE_P(, TiledSort,
                         testing::Values(std::pair(false, 0), std::pair(true, 8),
                                         std::pair(true, 0)));

// With a spin limit of zero, each tile acts as if no predecessor ever ran.
TEST_P(TiledSort, NeedsNoProgressBetweenGroups) {
    const Placement placement(queue_with_variant("gpu"));
    engine::Tuning tuning;
    tuning.sort_network = 0;
    tuning.sort_group = 64;
    tuning.sort_heavy_items = 2;
    tuning.sort_groups = 1;
    std::tie(tuning.sort_uses_onesweep, tuning.sort_spin_limit) = GetParam();
    std::mt19937 random(2026);
    for (const std::int64_t length : {127, 128, 129, 900}) {
        std::vector<std::int16_t> keys(static_cast<std::size_t>(length));
        for (auto& key : keys) key = static_cast<std::int16_t>(random() & 0xC1C3);
        const Array sorted(placement, length, DType::int16);
        const Array order(placement, length, DType::int32);
        engine::sort_rows({to_device(placement, keys), sorted, {}, order}, tuning);
        EXPECT_EQ(sorted.to_vector<std::int16_t>(), in_order(keys, length));
        EXPECT_EQ(order.to_vector<std::int64_t>(), order_of(keys, length));
    }
}

}  // namespace
}  // namespace anycl::test
