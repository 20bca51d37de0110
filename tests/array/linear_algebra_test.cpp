#include <cmath>
#include <complex>

#include "fixture.hpp"

namespace anycl::test {
namespace {

template <typename Element>
std::vector<Element> product_on_host(const Array& left, const Array& right) {
    const auto rows = left.to_vector<Element>();
    const auto columns = right.to_vector<Element>();
    const auto depth = static_cast<std::size_t>(right.shape()[0]);
    const std::size_t width = columns.size() / depth;
    std::vector<Element> product(rows.size() / depth * width);
    for (std::size_t i = 0; i < product.size(); ++i) {
        for (std::size_t k = 0; k < depth; ++k)
            product[i] += rows[i / width * depth + k] * columns[k * width + i % width];
    }
    return product;
}

struct Matmul : InEachVariant {
    /// The elements are small integers, so that any order of summing is exact.
    template <typename Element = float>
    Array random_array(const Shape& shape) {
        return to_device(queue, random_values<Element>(shape.product(), -9, 9)).reshape(shape);
    }
    template <typename Element = float>
    static void expect_product(const Array& left, const Array& right) {
        EXPECT_EQ(matmul(left, right).to_vector<Element>(), product_on_host<Element>(left, right))
            << left.shape().to_string() << " @ " << right.shape().to_string();
    }
};
INSTANTIATE_TEST_SUITE_P(, Matmul, testing::Values("cpu", "gpu"),
                         [](const auto& shape) { return shape.param; });

TEST_P(Matmul, IsRightAroundEveryTileEdge) {
    for (const auto& [rows, depth, columns] : {std::tuple{127, 15, 129},
                                               {128, 16, 128},
                                               {193, 17, 257},
                                               {7, 1, 513},
                                               {130, 257, 15},
                                               {16, 513, 16},
                                               {6, 3001, 9}})
        expect_product(random_array({rows, depth}), random_array({depth, columns}));
}

TEST_P(Matmul, StaysInsideRaggedTilesAndSplits) {
    expect_product(random_array({67, 18}), random_array({18, 131}));
    expect_product(random_array({6, 600}), random_array({600, 9}));
}

TEST_P(Matmul, TakesAnyStrides) {
    const Array square = random_array({40, 40});
    expect_product(square.transpose(), square.transpose());
    expect_product(square.slice({Slice{{}, {}, -1}, Slice{1, {}, 2}}),
                   square.slice({Slice{{}, {}, -2}, Slice{3}}));
    expect_product(square.slice(5).broadcast_to({35, 40}), square);
}

TEST_P(Matmul, BroadcastsStacks) {
    const Array left = random_array({3, 1, 9, 20});
    const Array right = random_array({2, 20, 11});
    const Array product = matmul(left, right);
    ASSERT_EQ(product.shape(), (Shape{3, 2, 9, 11}));
    for (int i = 0; i < 6; ++i) {
        EXPECT_EQ(product.slice({i / 2, i % 2}).to_vector<float>(),
                  product_on_host<float>(left.slice(i / 2), right.slice(i % 2)));
    }
    EXPECT_EQ(matmul(left, right.slice(0)).shape(), (Shape{3, 1, 9, 11}));
    expect_product(left, right.slice(0));
}

TEST_P(Matmul, AddsTheSplitsOfEachProductInAStack) {
    const Array left = random_array({2, 12, 4000});
    const Array right = random_array({2, 4000, 9});
    const Array product = matmul(left, right);
    for (int i = 0; i < 2; ++i) {
        EXPECT_EQ(product.slice(i).to_vector<float>(),
                  product_on_host<float>(left.slice(i), right.slice(i)));
    }
}

TEST_P(Matmul, DropsTheAxisOfAVector) {
    const Array matrix = random_array({30, 30});
    const Array vector = random_array(30);
    EXPECT_EQ(matmul(matrix, vector).shape(), Shape(30));
    EXPECT_EQ(matmul(vector, matrix).shape(), Shape(30));
    EXPECT_EQ(matmul(vector, vector).shape(), Shape());
    expect_product(matrix, vector);
    expect_product(vector, matrix);
    // A CPU reduces only the longer products.
    expect_product(random_array({3, 5000}), random_array(5000));
    expect_product(random_array(5000), random_array({5000, 3}));
}

TEST_P(Matmul, MultipliesEachKindOfNumber) {
    expect_product<std::int64_t>(random_array<std::int64_t>({9, 20}) * (std::int64_t{1} << 40),
                                 random_array<std::int64_t>({20, 11}));
    if (has_float64()) {
        expect_product<std::complex<double>>(
            random_array<double>({9, 40}).view(DType::complex128),
            random_array<double>({20, 22}).view(DType::complex128));
    }

    // A count of 256 is true, though it is zero as a byte.
    const Array truths = ones(queue, {8, 256}, DType::boolean);
    EXPECT_EQ(matmul(truths, truths.transpose()).to_vector<std::uint8_t>(),
              std::vector<std::uint8_t>(64, 1));
}

TEST_P(Matmul, KeepsAnInfinityInItsRow) {
    auto host = random_values<float>(9 * 17, 1, 9);
    host[2 * 17] = INFINITY;
    expect_product(to_device(queue, host).reshape({9, 17}),
                   to_device(queue, random_values<float>(17 * 11, 1, 9)).reshape({17, 11}));
}

TEST_P(Matmul, SumsNothingToZeroAndNamesShapesThatDisagree) {
    EXPECT_EQ(matmul(random_array({2, 0}), random_array({0, 3})).to_vector<float>(),
              std::vector<float>(6));
    EXPECT_EQ(matmul(random_array({0, 4, 2}), random_array({2, 3})).shape(), (Shape{0, 4, 3}));
    EXPECT_ERROR(matmul(random_array({2, 3}), random_array({4, 5})),
                 "(2, 3) and (4, 5): rows of 3 meet columns of 4");
    EXPECT_ERROR(matmul(random_array({}), random_array(1)), "use * for a single number");
}

}  // namespace
}  // namespace anycl::test
