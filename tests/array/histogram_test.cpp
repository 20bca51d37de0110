#include <cmath>

#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

ANYCL_IN_EACH_VARIANT(Histograms);

TEST_P(Histograms, CountAndWeighBins) {
    // One bin is long enough for three levels of partial sums, and one is beyond local memory.
    auto numbers = random_values<std::int32_t>(9000, -400, 40);
    for (auto& number : numbers) number = number < 0 ? 7 : number;
    const auto weights = random_values<float>(9000, -1000, 1000);
    std::vector<std::int64_t> counts(50);
    std::vector<float> sums(50);
    for (std::size_t k = 0; k < numbers.size(); ++k) {
        ++counts[numbers[k]];
        sums[numbers[k]] += weights[k];
    }
    const Array array = to_device(queue, numbers);
    EXPECT_EQ(bincount(array, {}, 50).to_vector<std::int64_t>(), counts);
    EXPECT_EQ(bincount(array, to_device(queue, weights), 50).to_vector<float>(), sums);

    const Array sparse = bincount(to_device(queue, std::vector{3, 100000, 100000}));
    EXPECT_THAT(sparse[Slice{99999}].to_vector<std::int64_t>(), ElementsAre(0, 2));
    EXPECT_ERROR(bincount(to_device(queue, std::vector{3, -1})), "no negative numbers");
    EXPECT_ERROR(bincount(array, sparse), "the weights have the shape (100001,)");
}

TEST_P(Histograms, PutAnEdgeInTheBinAboveIt) {
    const Array array = to_device(queue, std::vector<float>{0, 1, 1, 2.5, 4, 5, NAN, -1});
    const Histogram even = histogram(array, {.bins = 4, .range = {{0, 4}}});
    EXPECT_THAT(even.edges.to_vector<float>(), ElementsAre(0, 1, 2, 3, 4));
    EXPECT_THAT(even.counts.to_vector<std::int64_t>(), ElementsAre(1, 2, 1, 1));
    EXPECT_THAT(histogram(even.edges, {.bins = 2}).edges.to_vector<float>(), ElementsAre(0, 2, 4));
    EXPECT_ERROR(histogram(array), "must be finite");
    EXPECT_ERROR(histogram(array, {.range = {{1e9, 1e9 + 1}}}), "float32 is too coarse");
}

TEST_P(Histograms, TakeUnevenEdges) {
    const Array array = to_device(queue, std::vector<float>{0, 1, 1, 2.5, 4, 5, NAN, -1});
    const Array edges = to_device(queue, std::vector<float>{-9, 1, 1, 2.5, 5});
    EXPECT_THAT(histogram(array, {.edges = edges}).counts.to_vector<std::int64_t>(),
                ElementsAre(2, 0, 2, 3));
    EXPECT_ERROR(histogram(array, {.edges = array}), "must ascend");
}

}  // namespace
}  // namespace anycl::test
