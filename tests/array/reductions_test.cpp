#include <numeric>

#include "fixture.hpp"

namespace anycl::test {
namespace {

ANYCL_IN_EACH_VARIANT(Reductions);

TEST_P(Reductions, SumsAtEverySize) {
    const auto host = random_values<int>(70001, -1000, 1000);
    const Array values = to_device(queue, host);
    for (const std::int64_t size : {0, 1, 31, 33, 1023, 1025, 4096, 32769, 70001}) {
        EXPECT_EQ(sum(values.slice(Slice{0, size})).item().as<std::int64_t>(),
                  std::accumulate(host.begin(), host.begin() + size, std::int64_t{0}))
            << size;
    }
}

TEST_P(Reductions, SumsRowsAndColumns) {
    for (const auto& [rows, columns] :
         {std::pair{3, 5}, {large_unless_simulated(90001, 20001), 3}, {3, 20001}, {70, 1100}}) {
        const auto host = random_values<int>(rows * columns, -1000, 1000);
        std::vector<int> of_rows(rows);
        std::vector<int> of_columns(columns);
        for (int i = 0; i < rows * columns; ++i) {
            of_rows[i / columns] += host[i];
            of_columns[i % columns] += host[i];
        }
        const Array table = to_device(queue, host).reshape({rows, columns});
        EXPECT_EQ(sum(table, {.axes = 1, .dtype = DType::int32}).to_vector<int>(), of_rows);
        EXPECT_EQ(sum(table, {.axes = 0, .dtype = DType::int32}).to_vector<int>(), of_columns);
    }
}

TEST_P(Reductions, FindsTheFirstOfEqualsAndPrefersNan) {
    auto host = random_values<float>(40000, -5, 5);
    EXPECT_EQ(argmax(to_device(queue, host)).item().as<std::int64_t>(),
              std::ranges::max_element(host) - host.begin());
    host[39000] = host[20000] = std::nanf("");
    EXPECT_EQ(argmax(to_device(queue, host)).item().as<int>(), 20000);
}

TEST_P(Reductions, FindsAnExtremeAtEachPlaceOfARow) {
    constexpr int size = 200;
    std::vector<float> host(std::size_t{size} * size, -INFINITY);
    std::vector<std::int64_t> places(size);
    // Row 0 holds only the neutral element, and each later row ends in equal extremes.
    for (int row = 1; row < size; ++row) {
        places[row] = row;
        std::fill_n(host.begin() + row * size + row, size - row, row % 3 == 0 ? NAN : 1.0F);
    }
    const Array table = to_device(queue, host).reshape({size, size});
    EXPECT_EQ(argmax(table, {.axes = 1}).to_vector<std::int64_t>(), places);
    EXPECT_EQ(argmax(to_device(queue, table.transpose().to_vector<float>()).reshape({size, size}),
                     {.axes = 0})
                  .to_vector<std::int64_t>(),
              places);
}

}  // namespace
}  // namespace anycl::test
