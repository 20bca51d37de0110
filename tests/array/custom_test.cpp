#include <numeric>

#include "algorithms/user_code.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::Flow;
using testing::ElementsAre;

ANYCL_IN_EACH_SHAPE(CustomKernels);

std::optional<Flow> use_of_x(std::string_view code) {
    return engine::UserCode(code).use_of_element("x");
}

TEST(UserCode, TellsHowAnElementIsUsed) {
    EXPECT_EQ(use_of_x("y[i] = x [ i ] == 1 /* x[0] */"), Flow::in);
    EXPECT_EQ(use_of_x("y[i] = x[i].s0"), Flow::in);
    EXPECT_EQ(use_of_x("y[i] = 2; x[i] = 1"), Flow::out);
    for (const char* code :
         {"x[i] += 1", "if (y[i]) x[i] = 1", "++(x[i])", "(x[i])--", "x[i].s0 = 1",
          "y[i] > 0 ? (x[i] = 1) : 0", "#if A\nx[i] = 1;\n#endif", "x[i] = x[i] + 1"}) {
        EXPECT_EQ(use_of_x(code), Flow::in_out) << code;
    }
}

TEST(UserCode, KeepsAPointerWhenInDoubt) {
    for (const char* code :
         {"x[i] = x[i + 1]", "atomic_inc(&x[i])", "f(&(x[i]))", "f(x)", "i++; x[i] = 1",
          "for (int i = 0; i < 2; ++i) x[i] = 1", "x[i] = 1; return", "s.x[i] = 1"}) {
        EXPECT_EQ(use_of_x(code), std::nullopt) << code;
    }
}

TEST_P(CustomKernels, AssignsOnlyWhereTheCodeDoes) {
    const Array x = arange(queue, 0, 6, 1, DType::float32);
    const Array y = full(queue, 6, -1, DType::float32);
    ElementwiseKernel("float a, const float* x, float* y", "if (x[i] > 2) y[i] = a * x[i]")(2, x,
                                                                                            y);
    EXPECT_THAT(y.to_vector<int>(), ElementsAre(-1, -1, -1, 6, 8, 10));
}

TEST_P(CustomKernels, SeesItsOwnWritesThroughAnotherName) {
    const Array x = zeros(queue, 5, DType::int32);
    const Array y = zeros(queue, 5, DType::int32);
    ElementwiseKernel("int* a, int* b, int* c", "a[i] = 7; c[i] = b[i]")(x, x, y);
    EXPECT_THAT(y.to_vector<int>(), testing::Each(7));
}

TEST_P(CustomKernels, Reduces) {
    const auto host = random_values<int>(50001, -100, 100);
    const Array x = to_device(queue, host);
    const ReductionKernel dot("const int* a, const int* b",
                              {"a[i] * b[i]", "a + b", "0", DType::int64});
    EXPECT_EQ(TypedArray<std::int64_t>(dot(x, x)).item(),
              std::inner_product(host.begin(), host.end(), host.begin(), std::int64_t{0}));
    EXPECT_ERROR(TypedArray<float>{x}, "expected an array of float32, but got one of int32");
}

TEST_P(CustomKernels, FusesAFunction) {
    const Array x = to_device(queue, std::vector{3.0F, 5.0F});
    const Array y = to_device(queue, std::vector{4.0F, 12.0F});
    const Fused length = fuse([](const auto& a, const auto& b, const auto& scale) {
        return sqrt(a * a + b * b) * scale + 1;
    });
    EXPECT_THAT(TypedArray<float>(length(x, y, 2.0)).to_vector(), ElementsAre(11, 27));
    const Fused excess = fuse([](const Term& a) { return sum(where(a > 4, a, 0)); });
    EXPECT_EQ(excess(y).item().as<float>(), 12);
}

}  // namespace
}  // namespace anycl::test
