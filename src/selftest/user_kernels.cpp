#include <numeric>

#include "selftest/checks.hpp"

namespace anycl::selftest {

void check_user_kernels(Bench& bench) {
    const auto a = bench.integers<std::int32_t>(bench.length(), -100, 100);
    const auto b = bench.integers<std::int32_t>(bench.length(), -100, 100);
    const Array x = bench.upload(a);
    const Array y = bench.upload(b);

    bench.step("a ReductionKernel")
        .gives(ReductionKernel("const int* x, const int* y",
                               {"x[i] * y[i]", "a + b", "0", DType::int32})(x, y),
               std::vector{std::inner_product(a.begin(), a.end(), b.begin(), 0)});

    bench.step("an ElementwiseKernel");
    ElementwiseKernel("int a, const int* x, int* y", "y[i] += a * x[i]")(3, x, y);
    bench.gives(y, mapped(a, b, [](int left, int right) { return right + 3 * left; }));

    bench.step("an ElementwiseKernel that writes through a macro");
    ElementwiseKernel("const int* x, int* y", "TAKE(y[i], 3 * x[i])",
                      {.preamble = "#define TAKE(a, b) a -= b\n"})(x, y);
    bench.gives(y, b);

    // The operator is not commutative, so a scan that swaps its operands fails.
    bench.step("a ScanKernel");
    ScanKernel("const int* x, int* y", {"x[i] > 98 ? (int)i : 0", "b != 0 ? b : a", "0",
                                        "y[i] = item", DType::int32})(x, y);
    std::int32_t latest = 0;
    bench.gives(y,
                tabulated(bench.length(), [&](int i) { return latest = a[i] > 98 ? i : latest; }));
}

}  // namespace anycl::selftest
