// The C++ spelling of the functions that are composed from other operations. The Python tests
// compare them with NumPy for every type and layout, so these use few kernels.
#include <functional>
#include <limits>
#include <numeric>

#include "fixture.hpp"

namespace anycl::test {
namespace {

using Integers = std::vector<std::int64_t>;
using Floats = std::vector<float>;

struct NumpyFunctions : testing::Test {
    Queue queue = queue_with_variant("cpu");

    Array integers(const Integers& values) const { return to_device(queue, values); }
    Array floats(const Floats& values) const { return to_device(queue, values); }
    /// Returns 0, 1, 2, ... in the given shape.
    Array ramp(const Shape& shape) const {
        Integers values(static_cast<std::size_t>(shape.product()));
        std::iota(values.begin(), values.end(), 0);
        return integers(values).reshape(shape);
    }

    template <typename Element = std::int64_t>
    static void expect_array(const Array& array, const Shape& shape,
                             const std::type_identity_t<std::vector<Element>>& elements) {
        EXPECT_EQ(array.shape().to_string(), shape.to_string());
        EXPECT_EQ(array.dtype().name(), dtype_of<Element>.name());
        EXPECT_EQ(array.to_vector<Element>(), elements);
    }
    static void expect_view(const Array& view, const Array& base, const Shape& shape,
                            const Strides& strides, std::int64_t offset = 0) {
        EXPECT_EQ(view.storage(), base.storage());
        EXPECT_EQ(view.shape().to_string(), shape.to_string());
        EXPECT_EQ(view.strides().to_string(), strides.to_string());
        EXPECT_EQ(view.offset(), offset);
    }
    static std::optional<ArrayError::Kind> error_of(const std::function<void()>& call) {
        try {
            call();
        } catch (const ArrayError& error) {
            return error.kind();
        }
        return std::nullopt;
    }
};

TEST_F(NumpyFunctions, ShapeFunctionsReturnViews) {
    const Array a(queue, {2, 3, 4}, DType::uint8);
    expect_view(moveaxis(a, 0, 1), a, {3, 2, 4}, {4, 12, 1});
    expect_view(moveaxis(a, {0, 1}, {-1, 0}), a, {3, 4, 2}, {4, 1, 12});
    expect_view(swapaxes(a, 0, -1), a, {4, 3, 2}, {1, 4, 12});
    expect_view(matrix_transpose(a), a, {2, 4, 3}, {12, 1, 4});
    expect_view(flip(a), a, {2, 3, 4}, {-12, -4, -1}, 23);
    expect_view(fliplr(a), a, {2, 3, 4}, {12, -4, 1}, 8);
    expect_view(flipud(a), a, {2, 3, 4}, {-12, 4, 1}, 12);
    expect_view(diagonal(a, 2, 1, 2), a, {2, 2}, {12, 5}, 2);
    expect_view(diag(a[0], -1), a, {2}, {5}, 4);
    const Array expanded = expand_dims(a, {0, -1});
    expect_view(expanded, a, {1, 2, 3, 4, 1}, {0, 12, 4, 1, 0});
    expect_view(squeeze(expanded), a, {2, 3, 4}, {12, 4, 1});
    expect_view(squeeze(expanded, 0), a, {2, 3, 4, 1}, {12, 4, 1, 0});
    expect_view(atleast_1d(a[{0, 0, 1}]), a, {1}, {0}, 1);
    expect_view(atleast_2d(a[{0, 0}]), a, {1, 4}, {0, 1});
    expect_view(broadcast_arrays({a[0], a})[0], a, {2, 3, 4}, {0, 4, 1});
    expect_view(meshgrid({a[{0, 0}], a[{0, Slice{}, 0}]}, {.copy = false})[1], a, {3, 4}, {4, 0});
    EXPECT_EQ(diagonal(a, std::numeric_limits<std::int64_t>::min()).size(), 0);
}

TEST_F(NumpyFunctions, SplitTellsSectionsFromPositions) {
    const Array a(queue, 6, DType::uint8);
    expect_view(split(a, 3).at(1), a, {2}, {1}, 2);
    expect_view(split(a, {3}).at(1), a, {3}, {1}, 3);
    expect_view(split(a, {1, -2}).at(1), a, {3}, {1}, 1);
    expect_view(array_split(a, 4).at(2), a, {1}, {1}, 4);
}

TEST_F(NumpyFunctions, MistakesThrowErrorsOfNumpysKinds) {
    using enum ArrayError::Kind;
    const Array a(queue, {2, 3}, DType::float32);
    const Array positions(queue, 2, DType::int64);
    EXPECT_EQ(error_of([&] { squeeze(a, 0); }), value);
    EXPECT_EQ(error_of([&] { flip(a, 2); }), axis);
    EXPECT_EQ(error_of([&] { flip(a, {0, -2}); }), value);
    EXPECT_EQ(error_of([&] { moveaxis(a, {0, 1}, 0); }), value);
    EXPECT_EQ(error_of([&] { split(a, 2, 1); }), value);
    EXPECT_EQ(error_of([&] { split(a, 0); }), value);
    EXPECT_EQ(error_of([&] { hstack({}); }), value);
    EXPECT_EQ(error_of([&] { roll(a, {1, 2, 3}, {0, 1}); }), value);
    EXPECT_EQ(error_of([&] { pad(a, -1); }), value);
    EXPECT_EQ(error_of([&] { pad(a, {{1, 1}, {1, 1}, {1, 1}}); }), value);
    EXPECT_EQ(error_of([&] { pad(a, 1, {.constants = {1, 2, 3}}); }), value);
    EXPECT_EQ(error_of([&] { pad(a[Slice{0, 0}], 1, {.mode = PadMode::wrap}); }), value);
    EXPECT_EQ(error_of([&] { repeat(a, a[0], 1); }), type);
    EXPECT_EQ(error_of([&] { repeat(a, positions, 1); }), value);
    EXPECT_EQ(error_of([&] { eye(queue, {1, 2, 3}, DType::float32); }), value);
    EXPECT_EQ(error_of([&] { tensordot(a, a, 1); }), value);
    EXPECT_EQ(error_of([&] { partition(a, 3); }), value);
    EXPECT_EQ(error_of([&] { unravel_index(a, {2, 3}); }), type);
    EXPECT_EQ(error_of([&] { ravel_multi_index({positions}, {2, 3}); }), value);
}

TEST_F(NumpyFunctions, JoiningRepeatingAndPadding) {
    const Array v = integers({1, 2, 3});
    expect_array(vstack({v, v}), {2, 3}, {1, 2, 3, 1, 2, 3});
    expect_array(hstack({v, v[0]}), {4}, {1, 2, 3, 1});
    expect_array(column_stack({v, v}), {3, 2}, {1, 1, 2, 2, 3, 3});
    expect_array(append(ramp({2, 1}), v), {5}, {0, 1, 1, 2, 3});
    expect_array(roll(ramp({2, 2}), 1), {2, 2}, {3, 0, 1, 2});
    expect_array(roll(v, -1, 0), {3}, {2, 3, 1});
    expect_array(tile(v, 2), {6}, {1, 2, 3, 1, 2, 3});
    expect_array(repeat(v, 2), {6}, {1, 1, 2, 2, 3, 3});
    expect_array(pad(v, 1), {5}, {0, 1, 2, 3, 0});
    expect_array(pad(v, {{1, 2}}, {.constants = {7, 8}}), {6}, {7, 1, 2, 3, 8, 8});
    expect_array(pad(v, 2, {.mode = PadMode::edge}), {7}, {1, 1, 1, 2, 3, 3, 3});
    expect_array(pad(v, 2, {.mode = PadMode::wrap}), {7}, {2, 3, 1, 2, 3, 1, 2});
    expect_array(pad(v, 2, {.mode = PadMode::reflect}), {7}, {3, 2, 1, 2, 3, 2, 1});
    expect_array(pad(v, 2, {.mode = PadMode::symmetric}), {7}, {2, 1, 1, 2, 3, 3, 2});
}

TEST_F(NumpyFunctions, DiagonalAndTriangularMatrices) {
    expect_array(eye(queue, 2, DType::int64), {2, 2}, {1, 0, 0, 1});
    expect_array(eye(queue, {2, 3}, DType::int64, 1), {2, 3}, {0, 1, 0, 0, 0, 1});
    expect_array<bool>(tri(queue, {2, 3}, DType::boolean), {2, 3},
                       {true, false, false, true, true, false});
    expect_array<bool>(tri(queue, 2, DType::boolean, -1), {2, 2}, {false, false, true, false});
}

TEST_F(NumpyFunctions, TakeAndPut) {
    const Array v = integers({10, 11, 12, 13});
    expect_array(take(v, integers({-1, 0})), {2}, {13, 10});
    expect_array(take(v, integers({5, -2}), 0, IndexMode::wrap), {2}, {11, 12});
    expect_array(take_along_axis(v, integers({2, 2})), {2}, {12, 12});
    put(v, integers({0, 1, 3}), integers({7, 8}));
    expect_array(v, {4}, {7, 8, 12, 7});
    put(v, integers({1, 2}), 5);
    expect_array(v, {4}, {7, 5, 5, 7});
    put_along_axis(v, integers({0, 2}), 6, std::nullopt);
    expect_array(v, {4}, {6, 5, 6, 7});
}

TEST_F(NumpyFunctions, ProductsAndNorms) {
    const Array v = floats({3, -4});
    const Array w = floats({2, 1});
    expect_array<float>(dot(v, w), {}, {2});
    expect_array<float>(inner(v, w), {}, {2});
    expect_array<float>(vdot(v, w), {}, {2});
    expect_array<float>(tensordot(v, w, 1), {}, {2});
    expect_array<float>(outer(v, w), {2, 2}, {6, 3, -8, -4});
    EXPECT_NEAR(norm(v).item().as<float>(), 5, 1e-5);
    expect_array<float>(norm(v, {.order = 1, .keep_dims = true}), {1}, {7});
}

TEST_F(NumpyFunctions, OrderStatisticsAndSearches) {
    const Array v = floats({4, 1, 3, 2});
    expect_array<float>(median(v), {}, {2.5});
    EXPECT_EQ(partition(v, 1)[1].item().as<float>(), 2);
    expect_array<bool>(isin(v, floats({3, 9, 4})), {4}, {true, false, true, false});
}

TEST_F(NumpyFunctions, NamesDoNotClashWithThoseOfStd) {
    using namespace std;
    EXPECT_EQ(norm(complex<double>(3, 4)), 25);
    Integers numbers{1, 2, 1};
    // NOLINTBEGIN(modernize-use-ranges): only the classic algorithms share names with ours
    EXPECT_EQ(unique(numbers.begin(), numbers.end()), numbers.end());
    const auto is_even = [](std::int64_t number) { return number % 2 == 0; };
    EXPECT_EQ(partition(numbers.begin(), numbers.end(), is_even), numbers.begin() + 1);
    // NOLINTEND(modernize-use-ranges)
    EXPECT_EQ(norm(floats({})).shape(), Shape{});
}

}  // namespace
}  // namespace anycl::test
