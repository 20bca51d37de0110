#include <numeric>

#include "selftest/checks.hpp"

namespace anycl::selftest {

void check_user_kernels(Fixture& fixture) {
    const auto a = fixture.integers<std::int32_t>(fixture.length(), -100, 100);
    const auto b = fixture.integers<std::int32_t>(fixture.length(), -100, 100);
    const Array x = fixture.upload(a);
    const Array y = fixture.upload(b);

    fixture.step("a ReductionKernel")
        .expect_equal(ReductionKernel("const int* x, const int* y",
                                      {"x[i] * y[i]", "a + b", "0", DType::int32})(x, y),
                      std::vector{std::inner_product(a.begin(), a.end(), b.begin(), 0)});

    fixture.step("an ElementwiseKernel");
    ElementwiseKernel("int a, const int* x, int* y", "y[i] += a * x[i]")(3, x, y);
    fixture.expect_equal(y, mapped(a, b, [](int left, int right) { return right + 3 * left; }));

    fixture.step("an ElementwiseKernel that writes through a macro");
    ElementwiseKernel("const int* x, int* y", "TAKE(y[i], 3 * x[i])",
                      {.preamble = "#define TAKE(a, b) a -= b\n"})(x, y);
    fixture.expect_equal(y, b);

    // The operator is not commutative, so a scan that swaps its operands fails.
    fixture.step("a ScanKernel");
    ScanKernel("const int* x, int* y", {"x[i] > 98 ? (int)i : 0", "b != 0 ? b : a", "0",
                                        "y[i] = item", DType::int32})(x, y);
    std::int32_t latest = 0;
    fixture.expect_equal(
        y, tabulated(fixture.length(), [&](int i) { return latest = a[i] > 98 ? i : latest; }));
}

}  // namespace anycl::selftest
