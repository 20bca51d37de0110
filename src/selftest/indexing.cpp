#include "selftest/checks.hpp"

namespace anycl::selftest {

void check_views(Bench& bench) {
    constexpr int rows = 67;
    constexpr int columns = 131;
    constexpr int size = rows * columns;
    auto a = bench.integers<float>(size, -4000, 4000);
    const Array x = bench.upload(a);
    bench.step("x[1:] + x[:-1]")
        .gives(x[Slice{1}] + x[Slice{0, -1}],
               tabulated(size - 1, [&](int i) { return a[i + 1] + a[i]; }));
    bench.step("x[::-2] * 2").gives(x[Slice{.step = -2}] * 2, tabulated((size + 1) / 2, [&](int i) {
                                        return a[size - 1 - 2 * i] * 2;
                                    }));

    const Array matrix = x.reshape({rows, columns});
    bench.step("a copy of matrix.T")
        .gives(matrix.transpose().copy(Order::c),
               tabulated(size, [&](int i) { return a[i % rows * columns + i / rows]; }));
    bench.step("matrix[:, 5:6] + matrix[3]")
        .gives(matrix[{Slice{}, Slice{5, 6}}] + matrix[3], tabulated(size, [&](int i) {
                   return a[i / columns * columns + 5] + a[3 * columns + i % columns];
               }));

    bench.step("x[3:-5] *= 2, which must leave the ends alone");
    x[Slice{3, -5}] *= 2;
    for (int i = 3; i < size - 5; ++i) a[i] *= 2;
    bench.gives(x, a);
}

void check_gather(Bench& bench) {
    const int length = bench.length();
    const auto a = bench.reals<float>(length, -1, 1);
    const auto positions = bench.integers<std::int32_t>(length + 2, -length, length - 1);
    const Array x = bench.upload(a);
    const Array indices = bench.upload(positions);
    bench.step("x[indices]").gives(x[indices], mapped(positions, [&](int position) {
                                       return a[(position + length) % length];
                                   }));
}

void check_scatter(Bench& bench) {
    const int length = bench.length();
    auto a = bench.reals<float>(length, -1, 1);
    const auto b = bench.reals<float>(length / 2, 2, 3);
    // The length is a prime, so no position repeats.
    const auto positions = tabulated(length / 2, [&](int i) { return i * 7919 % length; });
    const Array x = bench.upload(a);
    const Array y = bench.upload(b);
    const Array indices = bench.upload(positions);
    bench.step("x[indices] = y");
    x.set({indices}, y);
    for (std::size_t i = 0; i < b.size(); ++i) a[positions[i]] = b[i];
    bench.gives(x, a);
}

}  // namespace anycl::selftest
