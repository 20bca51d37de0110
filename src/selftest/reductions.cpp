#include <algorithm>
#include <numeric>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {
namespace {

void expect_wide_sum(Bench& bench, int length) {
    const auto a = bench.integers<std::int32_t>(length, -(1 << 29), 1 << 30);
    bench.step(text::concat("sum of ", length, " int32"))
        .gives(sum(bench.upload(a)),
               std::vector{std::accumulate(a.begin(), a.end(), std::int64_t{0})});
}

void expect_argmax(Bench& bench, int length) {
    // The greatest value occurs several times, and the first must win.
    const auto a = bench.integers<float>(length, -length / 8, 0);
    bench.step(text::concat("argmax of ", length, " float32"))
        .gives(argmax(bench.upload(a)),
               std::vector<std::int64_t>{std::ranges::max_element(a) - a.begin()});
}

}  // namespace

void check_reductions(Bench& bench) {
    for (const int length : bench.lengths()) {
        const auto a = bench.integers<float>(length + 1, 1, 200);
        bench.step(text::concat("sum of ", length, " float32 at an offset"))
            .gives(sum(bench.upload(a)[Slice{1}]),
                   std::vector{std::accumulate(a.begin() + 1, a.end(), 0.0F)});
        // They are negative, so that padding with zeros would show.
        const auto b = bench.reals<float>(length, -2, -1);
        bench.step(text::concat("max of ", length, " float32"))
            .gives(max(bench.upload(b)), std::vector{std::ranges::max(b)});
        expect_wide_sum(bench, length);
    }
}

void check_axis_reductions(Bench& bench) {
    for (const auto& [rows, columns] : {std::pair(67, 301), std::pair(4099, 3)}) {
        const auto a = bench.integers<float>(rows * columns, -1000, 1000);
        std::vector<float> of_rows(rows);
        std::vector<float> of_columns(columns);
        for (int i = 0; i < rows * columns; ++i) {
            of_rows[i / columns] += a[i];
            of_columns[i % columns] += a[i];
        }
        const Array matrix = bench.upload(a).reshape({rows, columns});
        const auto sums = text::concat("sums of ", matrix.shape().to_string(), " along axis ");
        bench.step(sums + '0').gives(sum(matrix, {.axes = 0}), of_columns);
        bench.step(sums + '1').gives(sum(matrix, {.axes = 1}), of_rows);
    }
}

void check_argmax(Bench& bench) {
    for (const int length : bench.lengths()) expect_argmax(bench, length);
}

void check_matmul(Bench& bench) {
    constexpr int rows = 131;
    constexpr int depth = 37;
    // The left elements have more bits than a matrix unit's short formats hold.
    const auto a = bench.integers<float>(rows * depth, -30'000, 30'000);
    const Array left = bench.upload(a).reshape({rows, depth});
    for (const int columns : {67, 1}) {
        const auto b = bench.integers<float>(depth * columns, -9, 9);
        const Array right = bench.upload(b).reshape({depth, columns});
        const auto product = tabulated(rows * columns, [&](int i) {
            float total = 0;
            for (int k = 0; k < depth; ++k)
                total += a[i / columns * depth + k] * b[k * columns + i % columns];
            return total;
        });
        bench.step(left.shape().to_string() + " @ " + right.shape().to_string())
            .gives(matmul(left, right), product);
    }
}

void check_long_reductions(Bench& bench) {
    bench.for_long_lengths([&](int length) {
        expect_wide_sum(bench, length);
        expect_argmax(bench, length);
    });
}

}  // namespace anycl::selftest
