// The functions that are built on the elementwise operations and the reductions. The package's
// tests compare them with NumPy for each type; these use them as a C++ program would.
#include <cmath>

#include "fixture.hpp"

/// A program for release 0.1 had to write such functions itself.
namespace own {
namespace {

template <typename Values>
int dot(const Values& /*left*/, const Values& /*right*/) {
    return 1;
}
int norm(const anycl::Array& /*array*/) { return 2; }
int vstack(const std::vector<anycl::Array>& /*arrays*/) { return 3; }

TEST(OwnFunctions, AreCalledInPlaceOfTheLibrarys) {
    const anycl::Array array;
    EXPECT_EQ(dot(array, array), 1);
    EXPECT_EQ(norm(array), 2);
    EXPECT_EQ(vstack(std::vector{array, array}), 3);
}

}  // namespace
}  // namespace own

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::IsNan;

struct MathFunctions : testing::Test {
    Queue queue = queue_with_variant("cpu");
    Array table = to_device(queue, std::vector<float>{1, NAN, 4, NAN, NAN, NAN}).reshape({2, 3});
};

TEST_F(MathFunctions, LeaveOutNansAndMaskedElements) {
    EXPECT_THAT(nansum(table, {.axes = 1, .initial = 10}).to_vector<float>(), ElementsAre(15, 10));
    EXPECT_THAT(nanvar(table, {.axes = 1}).to_vector<float>(),
                ElementsAre(FloatNear(2.25, 1e-6F), IsNan()));
    EXPECT_THAT(sum(table, {.axes = 1, .where = table == table}).to_vector<float>(),
                ElementsAre(5, 0));
}

TEST_F(MathFunctions, RefuseOptionsThatTheyCannotHonour) {
    const Array mask(queue, 3, DType::boolean);
    EXPECT_ERROR(max(table, {.where = mask}), "needs `initial`");
    EXPECT_ERROR(argmax(table, {.where = mask}), "argmax takes no `where`");
    EXPECT_ERROR(median(table, {.where = mask}), "median takes no `where`");
    EXPECT_ERROR(nan_to_num(table, {.nan = std::complex(0.0, 1.0)}), "cannot put a complex128");
    EXPECT_ERROR(mean(table, {.initial = 1}), "mean takes no `initial`");
    EXPECT_ERROR(sum(table, {.where = table}), "`where` holds booleans, but got float32");
}

TEST_F(MathFunctions, CompareWithinATolerance) {
    const Array finite = nan_to_num(table, {.nan = 2});
    EXPECT_THAT(finite.to_vector<float>(), ElementsAre(1, 2, 4, 2, 2, 2));
    EXPECT_THAT(isclose(finite[0], 2.5, {.atol = 1}).to_vector<bool>(),
                ElementsAre(false, true, false));
    EXPECT_FALSE(array_equal(table, table));
    EXPECT_TRUE(array_equal(table, table, true));
}

TEST_F(MathFunctions, NewArraysFollowTheirPrototype) {
    const Array permuted = Array(queue, {2, 3, 4}, DType::int16).transpose({1, 2, 0});
    EXPECT_EQ(empty_like(permuted).strides(), permuted.strides());
    EXPECT_TRUE(empty_like(permuted, {.order = Order::c}).is_contiguous());
    EXPECT_THAT(ones_like(table, {.shape = 2}).to_vector<float>(), ElementsAre(1, 1));
}

}  // namespace
}  // namespace anycl::test
