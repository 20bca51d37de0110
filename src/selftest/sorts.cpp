#include <algorithm>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {

void check_sort(Bench& bench) {
    // Short arrays and long ones are sorted in different ways.
    for (const int length : {1031, bench.length()}) {
        auto a = bench.reals<float>(length, -1e6, 1e6);
        const Array x = bench.upload(a);
        std::ranges::sort(a);
        bench.step(text::concat("sort of ", length, " float32")).gives(sort(x), a);
    }
}

void check_argsort(Bench& bench) {
    // Many keys are equal, and must keep their order.
    const auto keys = bench.integers<std::int32_t>(bench.length(), -3000, 3000);
    auto order = tabulated(bench.length(), [](int i) { return i; });
    std::ranges::stable_sort(order, {}, [&](int i) { return keys[i]; });
    bench.step("argsort of int32")
        .gives(argsort(bench.upload(keys)), std::vector<std::int64_t>(order.begin(), order.end()));
}

void check_histogram(Bench& bench) {
    constexpr int bins = 50;
    const auto numbers = bench.integers<std::int32_t>(bench.length(), -3, bins + 2);
    std::vector<std::int64_t> counts(bins);
    for (const int number : numbers) {
        if (number >= 0 && number < bins) ++counts[number];
    }
    // They lie in the middles of the bins, where no rounding can move them to another.
    const Array x =
        bench.upload(mapped(numbers, [](int number) { return static_cast<float>(number) + 0.5F; }));
    bench.step("histogram of float32")
        .gives(histogram(x, {.bins = bins, .range = {{0, bins}}}).counts, counts);
}

void check_long_sort(Bench& bench) {
    bench.for_long_lengths([&](int length) {
        // The host shuffles a sorted array, which is quicker than sorting.
        const auto sorted =
            tabulated(length, [&](int i) { return static_cast<float>(2 * i - length); });
        const auto partners = bench.integers<int>(length, 0, length - 1);
        auto shuffled = sorted;
        for (int i = 0; i < length; ++i) std::swap(shuffled[i], shuffled[partners[i]]);
        bench.step(text::concat("sort of ", length, " float32"))
            .gives(sort(bench.upload(shuffled)), sorted);
    });
}

}  // namespace anycl::selftest
