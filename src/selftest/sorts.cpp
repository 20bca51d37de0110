#include <algorithm>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {

void check_sort(Fixture& fixture) {
    // Short arrays and long ones are sorted in different ways.
    for (const int length : {1031, fixture.length()}) {
        auto a = fixture.reals<float>(length, -1e6, 1e6);
        const Array x = fixture.upload(a);
        std::ranges::sort(a);
        fixture.step(text::concat("sort of ", length, " float32")).expect_equal(sort(x), a);
    }
}

void check_argsort(Fixture& fixture) {
    // Many keys are equal, and must keep their order.
    const auto keys = fixture.integers<std::int32_t>(fixture.length(), -3000, 3000);
    auto order = tabulated(fixture.length(), [](int i) { return i; });
    std::ranges::stable_sort(order, {}, [&](int i) { return keys[i]; });
    fixture.step("argsort of int32")
        .expect_equal(argsort(fixture.upload(keys)),
                      std::vector<std::int64_t>(order.begin(), order.end()));
}

void check_histogram(Fixture& fixture) {
    constexpr int bins = 50;
    const auto numbers = fixture.integers<std::int32_t>(fixture.length(), -3, bins + 2);
    std::vector<std::int64_t> counts(bins);
    for (const int number : numbers) {
        if (number >= 0 && number < bins) ++counts[number];
    }
    // The values lie in the middles of the bins, where no rounding can move them to another.
    const Array x = fixture.upload(
        mapped(numbers, [](int number) { return static_cast<float>(number) + 0.5F; }));
    fixture.step("histogram of float32")
        .expect_equal(histogram(x, {.bins = bins, .range = {{0, bins}}}).counts, counts);
}

void check_long_sort(Fixture& fixture) {
    fixture.for_long_lengths([&](int length) {
        // The host shuffles a sorted array, which is quicker than sorting.
        const auto sorted =
            tabulated(length, [&](int i) { return static_cast<float>(2 * i - length); });
        const auto partners = fixture.integers<int>(length, 0, length - 1);
        auto shuffled = sorted;
        for (int i = 0; i < length; ++i) std::swap(shuffled[i], shuffled[partners[i]]);
        fixture.step(text::concat("sort of ", length, " float32"))
            .expect_equal(sort(fixture.upload(shuffled)), sorted);
    });
}

}  // namespace anycl::selftest
