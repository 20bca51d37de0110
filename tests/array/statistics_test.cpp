#include <anycl/array/calculus.hpp>
#include <anycl/array/sets.hpp>
#include <anycl/array/statistics.hpp>

#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

struct Statistics : testing::Test {
    Queue queue = queue_with_variant("cpu");

    Array floats(const std::vector<float>& values) const { return to_device(queue, values); }
};

TEST_F(Statistics, QuantilesTakeNumbersListsAndArrays) {
    const Array table = floats({4, 1, 3, 2, 5, 10, 50, 30, 20, 40}).reshape({2, 5});
    EXPECT_THAT(percentile(table, 37.5, {.axes = 1}).to_vector<float>(), ElementsAre(2.5, 25));

    const Array quartiles = quantile(table, {0.25, 0.75}, {.axes = 1, .keep_dims = true});
    EXPECT_EQ(quartiles.shape(), Shape({2, 2, 1}));
    EXPECT_EQ(quartiles.dtype(), DType::float32);
    EXPECT_THAT(quartiles.to_vector<float>(), ElementsAre(2, 20, 4, 40));

    EXPECT_ERROR(quantile(table, table), "must be in the range");
    EXPECT_ERROR(quantile(table, 0.5, {.weights = table}), "only the method inverted_cdf");
}

TEST_F(Statistics, HistogramsTakeCountsRangesAndEstimates) {
    const Array x = floats({0, 1, 3, 4});
    const GridHistogram grid = histogram2d(x, x, {.axes = {{2}, {1, {{0, 3}}}}});
    EXPECT_EQ(grid.counts.shape(), Shape({2, 1}));
    EXPECT_THAT(grid.counts.to_vector<float>(), ElementsAre(2, 1));
    EXPECT_THAT(grid.edges[0].to_vector<float>(), ElementsAre(0, 2, 4));
    EXPECT_EQ(estimate_bins(x, BinEstimator::sturges), 3);
    EXPECT_ERROR(histogramdd({x, x, x}, {.axes = {{2}, {2}}}), "bins for 2 axes");
}

TEST_F(Statistics, CalculusTakesPlainNumbers) {
    const Array squares = floats({0, 1, 4, 9});
    EXPECT_THAT(gradient(squares, {.spacing = {0.5}, .edge_order = 2})[0].to_vector<float>(),
                ElementsAre(0, 4, 8, 12));
    EXPECT_EQ(trapezoid(squares, {.dx = 2}).item().as<float>(), 19);
    EXPECT_THAT(interp(floats({-1, 2.5}), squares, squares, {.left = 7}).to_vector<float>(),
                ElementsAre(7, 2.5));
    EXPECT_ERROR(cov(squares, {.frequency_weights = floats({1})}), "there are 4 observations");
    EXPECT_ERROR(intersect1d(squares, squares.view(DType::record_of(8))), "have no order");
}

}  // namespace
}  // namespace anycl::test
