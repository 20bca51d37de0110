// The ufuncs' methods, the special functions and the windows. The package's tests compare them with
// NumPy and SciPy; these use them as a C++ program would.
#include <anycl/array/special.hpp>
#include <anycl/array/ufunc_methods.hpp>
#include <anycl/array/windows.hpp>

#include "array/codegen/expr_emitter.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Not;
using testing::Pointwise;

ANYCL_IN_EACH_VARIANT(UfuncMethods);

TEST_P(UfuncMethods, FoldSegmentsAndRepeatedPositions) {
    const Array terms = arange(queue, 0, 3000, 1, DType::float32);
    const Array starts = to_device(queue, std::vector<std::int64_t>{1, 4, 2999, 0});
    EXPECT_THAT(ufunc::reduceat(Operation::add, terms, starts).to_vector<int>(),
                ElementsAre(6, 2998 * 2999 / 2 - 6, 2999, 2999 * 3000 / 2));

    const Array totals = ones(queue, 3, DType::float32);
    const Array positions = to_device(queue, std::vector<std::int64_t>{2, 0, -1, 2});
    ufunc::at(Operation::subtract, totals, {positions}, terms[Slice{1, 5}]);
    EXPECT_THAT(totals.to_vector<int>(), ElementsAre(-1, 1, -7));
    EXPECT_ERROR(ufunc::at(Operation::add, totals, {starts}, 1), "index 2999 is out of bounds");
    EXPECT_ERROR(ufunc::at(Operation::add, totals, {positions}), "needs a second operand");
}

struct UfuncFunctions : testing::Test {
    Queue queue = queue_with_variant("cpu");
    TypedArray<float> numbers = to_device(queue, std::vector<float>{3, 1, 4, 2});
};

TEST_F(UfuncFunctions, ReduceAccumulateAndPair) {
    EXPECT_EQ(ufunc::reduce(Operation::subtract, numbers, {.initial = 20}).item().as<int>(), 10);
    EXPECT_THAT(ufunc::accumulate(Operation::maximum, numbers).to_vector<int>(),
                ElementsAre(3, 3, 4, 4));
    EXPECT_EQ(ufunc::outer(Operation::less, numbers, numbers.reshape({2, 2})).shape(),
              (Shape{4, 2, 2}));
    EXPECT_ERROR(ufunc::reduce(Operation::sin, numbers), "needs a binary operation");
}

TEST_F(UfuncFunctions, FuseSpecialFunctions) {
    const Fused round_trip = fuse([](const Expr& x) { return special::ndtri(special::ndtr(-x)); });
    EXPECT_THAT(round_trip(numbers).to_vector<float>(),
                Pointwise(FloatNear(1e-5F), {-3, -1, -4, -2}));
    static_assert(std::same_as<decltype(special::beta(numbers, 2)), ArrayOf<float>>);
    EXPECT_EQ(hanning(queue, 5).shape(), Shape{5});
}

TEST(SpecialFunctions, BringOnlyTheSourceThatTheyCall) {
    engine::KernelSpec spec;
    engine::ExprEmitter(spec).function(Operation::ndtr, DType::float32);
    EXPECT_THAT(spec.preamble, HasSubstr("erfcx_polynomial"));
    EXPECT_THAT(spec.preamble, Not(HasSubstr("erfinv")));
}

}  // namespace
}  // namespace anycl::test
