// The C++ spelling of the functions that build, cut and index arrays. The Python tests compare them
// with NumPy for every type and layout, so these use few kernels.
#include <anycl/array/bits.hpp>
#include <anycl/array/choosing.hpp>
#include <anycl/array/editing.hpp>
#include <anycl/array/index_arrays.hpp>
#include <anycl/array/overlap.hpp>

#include "fixture.hpp"

namespace anycl::test {
namespace {

struct Arranging : testing::Test {
    using Elements = std::vector<std::int64_t>;

    Queue queue = queue_with_variant("cpu");
    Array v = vector_of({1, 2, 3, 4});

    Array vector_of(const Elements& elements) const { return to_device(queue, elements); }
    static Elements elements_of(const Array& array) { return array.to_vector<std::int64_t>(); }
};

TEST_F(Arranging, ViewsShareTheArraysMemory) {
    const Array square = v.reshape({2, 2});
    EXPECT_EQ(elements_of(rot90(square)), (Elements{2, 4, 1, 3}));
    EXPECT_EQ(atleast_3d(v).shape(), (Shape{1, 4, 1}));
    EXPECT_EQ(sliding_window_view(v, 3).strides(), (Strides{8, 8}));
    EXPECT_TRUE(shares_memory(square[0], square[{Slice{}, 1}]));
    EXPECT_FALSE(shares_memory(square[{Slice{}, 0}], square[{Slice{}, 1}]));
    EXPECT_EQ(shares_memory(v, v, 0), std::nullopt);
}

TEST_F(Arranging, BlocksAreNestedByBraces) {
    const Array half = v[Slice{0, 2}];
    EXPECT_EQ(elements_of(block({{v}, {half, half}})), (Elements{1, 2, 3, 4, 1, 2, 1, 2}));
    EXPECT_EQ(block({{v}, {v}}).shape(), (Shape{2, 4}));
    EXPECT_EQ(block({{v, v}}).shape(), (Shape{1, 8}));
    EXPECT_EQ(block({v, v}).shape(), Shape{8});
    EXPECT_THROW(block({{v}, {half}}), ArrayError);
    EXPECT_EQ(dstack({v, v}).shape(), (Shape{1, 4, 2}));
    EXPECT_EQ(elements_of(resize(v, 6)), (Elements{1, 2, 3, 4, 1, 2}));
}

TEST_F(Arranging, ErasingAndInsertingTakeAnIndex) {
    EXPECT_EQ(elements_of(erase(v, -2)), (Elements{1, 2, 4}));
    EXPECT_EQ(elements_of(erase(v, Slice{1, 3})), (Elements{1, 4}));
    EXPECT_EQ(elements_of(insert(v, 1, 9)), (Elements{1, 9, 2, 3, 4}));
    EXPECT_EQ(elements_of(insert(v, 4, v[Slice{0, 2}])), (Elements{1, 2, 3, 4, 1, 2}));
    EXPECT_THROW(erase(v, Ellipsis{}), ArrayError);
    EXPECT_THROW(insert(v, NewAxis{}, 0), ArrayError);
}

TEST_F(Arranging, NumbersAndArraysAreChoicesAndValues) {
    EXPECT_EQ(elements_of(select({v < 2, v > 3}, {0, 9}, v)), (Elements{0, 2, 3, 9}));
    EXPECT_EQ(elements_of(choose(v, {7, v}, IndexMode::wrap)), (Elements{1, 7, 3, 7}));
    fill_diagonal(v.reshape({2, 2}), 0);
    putmask(v, v == 2, 5);
    EXPECT_EQ(elements_of(v), (Elements{0, 5, 3, 0}));
    EXPECT_EQ(elements_of(pad(v, {{2, 0}}, {.mode = PadMode::reflect, .is_odd = true})),
              (Elements{-3, -5, 0, 5, 3, 0}));
}

TEST_F(Arranging, TrianglesAndBits) {
    const auto [rows, columns] = triu_indices(queue, 2, 3, 1);
    EXPECT_EQ(elements_of(rows), (Elements{0, 0, 1}));
    EXPECT_EQ(elements_of(columns), (Elements{1, 2, 2}));
    EXPECT_EQ(elements_of(packbits(v > 1, {}, BitOrder::little)), Elements{0b1110});
    EXPECT_THROW(unpackbits(v, {.count = 3}), ArrayError);
}

}  // namespace
}  // namespace anycl::test
