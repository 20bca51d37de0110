#include <numeric>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {
namespace {

void expect_wide_cumsum(Fixture& fixture, int length) {
    const auto a = fixture.integers<std::int32_t>(length, -(1 << 29), 1 << 30);
    std::vector<std::int64_t> sums(a.begin(), a.end());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    fixture.step(text::concat("cumsum of ", length, " int32"))
        .expect_equal(cumsum(fixture.upload(a)), sums);
}

void expect_selection(Fixture& fixture, int length) {
    const auto a = fixture.reals<float>(length, 0, 5);
    std::vector<float> chosen;
    for (const float value : a) {
        if (value > 3) chosen.push_back(value);
    }
    const Array x = fixture.upload(a);
    fixture.step(text::concat("x[x > 3] of ", length, " float32")).expect_equal(x[x > 3], chosen);
}

}  // namespace

void check_scans(Fixture& fixture) {
    for (const int length : fixture.lengths()) {
        const auto a = fixture.integers<float>(length + 1, 1, 200);
        std::vector<float> sums(length);
        std::partial_sum(a.begin() + 1, a.end(), sums.begin());
        fixture.step(text::concat("cumsum of ", length, " float32 at an offset"))
            .expect_equal(cumsum(fixture.upload(a)[Slice{1}]), sums);
        expect_wide_cumsum(fixture, length);
    }
}

void check_axis_scans(Fixture& fixture) {
    constexpr int rows = 67;
    constexpr int columns = 301;
    const auto a = fixture.integers<float>(rows * columns, -1000, 1000);
    auto down = a;
    auto across = a;
    for (int i = 0; i < rows * columns; ++i) {
        if (i >= columns) down[i] += down[i - columns];
        if (i % columns != 0) across[i] += across[i - 1];
    }
    const Array matrix = fixture.upload(a).reshape({rows, columns});
    fixture.step("cumsum along axis 0").expect_equal(cumsum(matrix, 0), down);
    fixture.step("cumsum along axis 1").expect_equal(cumsum(matrix, 1), across);
}

void check_selection(Fixture& fixture) {
    for (const int length : fixture.lengths()) expect_selection(fixture, length);
}

void check_long_scans(Fixture& fixture) {
    fixture.for_long_lengths([&](int length) {
        expect_wide_cumsum(fixture, length);
        expect_selection(fixture, length);
    });
}

}  // namespace anycl::selftest
