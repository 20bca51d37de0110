#include <algorithm>
#include <numeric>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {
namespace {

void expect_wide_sum(Fixture& fixture, int length) {
    const auto a = fixture.integers<std::int32_t>(length, -(1 << 29), 1 << 30);
    fixture.step(text::concat("sum of ", length, " int32"))
        .expect_equal(sum(fixture.upload(a)),
                      std::vector{std::accumulate(a.begin(), a.end(), std::int64_t{0})});
}

void expect_argmax(Fixture& fixture, int length) {
    // The greatest value occurs several times, and the first must win.
    const auto a = fixture.integers<float>(length, -length / 8, 0);
    fixture.step(text::concat("argmax of ", length, " float32"))
        .expect_equal(argmax(fixture.upload(a)),
                      std::vector<std::int64_t>{std::ranges::max_element(a) - a.begin()});
}

}  // namespace

void check_reductions(Fixture& fixture) {
    for (const int length : fixture.lengths()) {
        const auto a = fixture.integers<float>(length + 1, 1, 200);
        fixture.step(text::concat("sum of ", length, " float32 at an offset"))
            .expect_equal(sum(fixture.upload(a)[Slice{1}]),
                          std::vector{std::accumulate(a.begin() + 1, a.end(), 0.0F)});
        // The values are negative, so that padding with zeros would show.
        const auto b = fixture.reals<float>(length, -2, -1);
        fixture.step(text::concat("max of ", length, " float32"))
            .expect_equal(max(fixture.upload(b)), std::vector{std::ranges::max(b)});
        expect_wide_sum(fixture, length);
    }
}

void check_axis_reductions(Fixture& fixture) {
    for (const auto& [rows, columns] : {std::pair(67, 301), std::pair(4099, 3)}) {
        const auto a = fixture.integers<float>(rows * columns, -1000, 1000);
        std::vector<float> of_rows(rows);
        std::vector<float> of_columns(columns);
        for (int i = 0; i < rows * columns; ++i) {
            of_rows[i / columns] += a[i];
            of_columns[i % columns] += a[i];
        }
        const Array matrix = fixture.upload(a).reshape({rows, columns});
        const auto sums = text::concat("sums of ", matrix.shape().to_string(), " along axis ");
        fixture.step(sums + '0').expect_equal(sum(matrix, {.axes = 0}), of_columns);
        fixture.step(sums + '1').expect_equal(sum(matrix, {.axes = 1}), of_rows);
    }
}

void check_argmax(Fixture& fixture) {
    for (const int length : fixture.lengths()) expect_argmax(fixture, length);
}

void check_matmul(Fixture& fixture) {
    constexpr int rows = 131;
    constexpr int depth = 37;
    // The left elements have more bits than a matrix unit's short formats hold.
    const auto a = fixture.integers<float>(rows * depth, -30'000, 30'000);
    const Array left = fixture.upload(a).reshape({rows, depth});
    for (const int columns : {67, 1}) {
        const auto b = fixture.integers<float>(depth * columns, -9, 9);
        const Array right = fixture.upload(b).reshape({depth, columns});
        const auto product = tabulated(rows * columns, [&](int i) {
            float total = 0;
            for (int k = 0; k < depth; ++k)
                total += a[i / columns * depth + k] * b[k * columns + i % columns];
            return total;
        });
        fixture.step(left.shape().to_string() + " @ " + right.shape().to_string())
            .expect_equal(matmul(left, right), product);
    }
}

void check_long_reductions(Fixture& fixture) {
    fixture.for_long_lengths([&](int length) {
        expect_wide_sum(fixture, length);
        expect_argmax(fixture, length);
    });
}

}  // namespace anycl::selftest
