#include "selftest/checks.hpp"

namespace anycl::selftest {

void check_views(Fixture& fixture) {
    constexpr int rows = 67;
    constexpr int columns = 131;
    constexpr int size = rows * columns;
    auto a = fixture.integers<float>(size, -4000, 4000);
    const Array x = fixture.upload(a);
    fixture.step("x[1:] + x[:-1]")
        .expect_equal(x[Slice{1}] + x[Slice{0, -1}],
                      tabulated(size - 1, [&](int i) { return a[i + 1] + a[i]; }));
    fixture.step("x[::-2] * 2")
        .expect_equal(x[Slice{.step = -2}] * 2,
                      tabulated((size + 1) / 2, [&](int i) { return a[size - 1 - 2 * i] * 2; }));

    const Array matrix = x.reshape({rows, columns});
    fixture.step("a copy of matrix.T")
        .expect_equal(matrix.transpose().copy(Order::c),
                      tabulated(size, [&](int i) { return a[i % rows * columns + i / rows]; }));
    fixture.step("matrix[:, 5:6] + matrix[3]")
        .expect_equal(matrix[{Slice{}, Slice{5, 6}}] + matrix[3], tabulated(size, [&](int i) {
                          return a[i / columns * columns + 5] + a[3 * columns + i % columns];
                      }));

    fixture.step("x[3:-5] *= 2, which must leave the ends alone");
    x[Slice{3, -5}] *= 2;
    for (int i = 3; i < size - 5; ++i) a[i] *= 2;
    fixture.expect_equal(x, a);
}

void check_gather(Fixture& fixture) {
    const int length = fixture.length();
    const auto a = fixture.reals<float>(length, -1, 1);
    const auto positions = fixture.integers<std::int32_t>(length + 2, -length, length - 1);
    const Array x = fixture.upload(a);
    const Array indices = fixture.upload(positions);
    fixture.step("x[indices]").expect_equal(x[indices], mapped(positions, [&](int position) {
                                                return a[(position + length) % length];
                                            }));
}

void check_scatter(Fixture& fixture) {
    const int length = fixture.length();
    auto a = fixture.reals<float>(length, -1, 1);
    const auto b = fixture.reals<float>(length / 2, 2, 3);
    // The length is a prime, so no position repeats.
    const auto positions = tabulated(length / 2, [&](int i) { return i * 7919 % length; });
    const Array x = fixture.upload(a);
    const Array y = fixture.upload(b);
    const Array indices = fixture.upload(positions);
    fixture.step("x[indices] = y");
    x.set({indices}, y);
    for (std::size_t i = 0; i < b.size(); ++i) a[positions[i]] = b[i];
    fixture.expect_equal(x, a);
}

}  // namespace anycl::selftest
