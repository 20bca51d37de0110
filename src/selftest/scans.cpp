#include <numeric>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {
namespace {

void expect_wide_cumsum(Bench& bench, int length) {
    const auto a = bench.integers<std::int32_t>(length, -(1 << 29), 1 << 30);
    std::vector<std::int64_t> sums(a.begin(), a.end());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    bench.step(text::concat("cumsum of ", length, " int32")).gives(cumsum(bench.upload(a)), sums);
}

void expect_selection(Bench& bench, int length) {
    const auto a = bench.reals<float>(length, 0, 5);
    std::vector<float> chosen;
    for (const float value : a) {
        if (value > 3) chosen.push_back(value);
    }
    const Array x = bench.upload(a);
    bench.step(text::concat("x[x > 3] of ", length, " float32")).gives(x[x > 3], chosen);
}

}  // namespace

void check_scans(Bench& bench) {
    for (const int length : bench.lengths()) {
        const auto a = bench.integers<float>(length + 1, 1, 200);
        std::vector<float> sums(length);
        std::partial_sum(a.begin() + 1, a.end(), sums.begin());
        bench.step(text::concat("cumsum of ", length, " float32 at an offset"))
            .gives(cumsum(bench.upload(a)[Slice{1}]), sums);
        expect_wide_cumsum(bench, length);
    }
}

void check_axis_scans(Bench& bench) {
    constexpr int rows = 67;
    constexpr int columns = 301;
    const auto a = bench.integers<float>(rows * columns, -1000, 1000);
    auto down = a;
    auto across = a;
    for (int i = 0; i < rows * columns; ++i) {
        if (i >= columns) down[i] += down[i - columns];
        if (i % columns != 0) across[i] += across[i - 1];
    }
    const Array matrix = bench.upload(a).reshape({rows, columns});
    bench.step("cumsum along axis 0").gives(cumsum(matrix, 0), down);
    bench.step("cumsum along axis 1").gives(cumsum(matrix, 1), across);
}

void check_selection(Bench& bench) {
    for (const int length : bench.lengths()) expect_selection(bench, length);
}

void check_long_scans(Bench& bench) {
    bench.for_long_lengths([&](int length) {
        expect_wide_cumsum(bench, length);
        expect_selection(bench, length);
    });
}

}  // namespace anycl::selftest
