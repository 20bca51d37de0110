#include <cmath>
#include <numeric>

#include "fixture.hpp"

namespace anycl::test {
namespace {

ANYCL_IN_EACH_VARIANT(Scans);

template <typename Element>
std::vector<Element> running_sums(std::vector<Element> values) {
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
}

TEST_P(Scans, SumsAroundEveryEdge) {
    const auto host = random_values<int>(140001, -1000, 1000);
    const Array values = to_device(queue, host);
    // Tiles hold 7 elements for each of 256 work-items, or on NVIDIA 47 for each of 128.
    for (const std::int64_t edge :
         {1, 32, 7 * 32, 7 * 256, 14 * 256, 47 * 128, large_unless_simulated(139999, 2)}) {
        for (const std::int64_t size : {edge - 1, edge, edge + 1}) {
            EXPECT_EQ(cumsum(values.slice(Slice{1, size + 1}), {}, DType::int32).to_vector<int>(),
                      running_sums<int>({host.begin() + 1, host.begin() + 1 + size}))
                << size;
        }
    }
}

TEST_P(Scans, SumsAlongEitherAxis) {
    const int many = large_unless_simulated(40001, 1801);
    for (const auto& [rows, columns] : {std::pair{3, 5}, {many, 3}, {3, many}, {70, many / 57}}) {
        const auto host = random_values<int>(rows * columns, -1000, 1000);
        std::vector<std::int64_t> across(host.begin(), host.end());
        auto down = across;
        for (int i = 0; i < rows * columns; ++i) {
            if (i % columns > 0) across[i] += across[i - 1];
            if (i >= columns) down[i] += down[i - columns];
        }
        const Array table = to_device(queue, host).reshape({rows, columns});
        EXPECT_EQ(cumsum(table, -1).dtype(), DType::int64);
        EXPECT_EQ(cumsum(table, -1).to_vector<std::int64_t>(), across) << rows;
        EXPECT_EQ(cumsum(table, 0).to_vector<std::int64_t>(), down) << rows;
    }
}

TEST_P(Scans, SumsFloatsAccurately) {
    const std::int64_t size = large_unless_simulated(1 << 22, 4000);
    const auto sums = cumsum(to_device(queue, std::vector(size, 0.1F))).to_vector<float>();
    double worst = 0;
    for (std::int64_t i = 0; i < size; ++i)
        worst = std::max(worst, std::abs(sums[i] / (0.1 * static_cast<double>(i + 1)) - 1));
    // A sequential sum would be off by 4e-2. It takes float64 or work-groups to do best.
    const bool adds_in_runs =
        std::string_view(GetParam()) == "cpu" ? !has_float64() : !has_groups();
    EXPECT_LT(worst, adds_in_runs ? 1e-3 : 4e-6);
}

TEST_P(Scans, FindsWhatIsNotZero) {
    for (const std::int64_t rows : {0, 1, large_unless_simulated(1001, 41)}) {
        const auto host = random_values<float>(rows * 101, -1, 1);
        std::vector<int> of_rows;
        std::vector<int> of_columns;
        for (int i = 0; i < rows * 101; ++i) {
            if (host[i] == 0) continue;
            of_rows.push_back(i / 101);
            of_columns.push_back(i % 101);
        }
        const auto found = nonzero(to_device(queue, host).reshape({rows, 101}));
        EXPECT_EQ(found.at(0).to_vector<int>(), of_rows);
        EXPECT_EQ(found.at(1).to_vector<int>(), of_columns);
    }
    EXPECT_EQ(flatnonzero(to_device(queue, std::vector{0.0F, -0.0F})).size(), 0);
}

TEST_P(Scans, CompressesRecordsInTheOrderOfAView) {
    using Record = std::array<short, 3>;
    const auto mask = random_values<std::uint8_t>(6000, 0, 1);
    std::vector<Record> records(6000);
    for (short i = 0; i < 6000; ++i) records[i] = {i, 7, static_cast<short>(-i)};
    std::vector<Record> expected;
    for (int i = 0; i < 6000; ++i) {
        if (mask[i] != 0) expected.push_back(records[i % 100 * 60 + i / 100]);
    }
    const Array values = to_device(queue, records).reshape({100, 60}).transpose();
    std::vector<Record> chosen(expected.size());
    compress(values, to_device(queue, mask).reshape({60, 100})).read(chosen);
    EXPECT_EQ(chosen, expected);
    EXPECT_ERROR(compress(values, to_device(queue, mask)), "the mask has the shape (6000,)");
}

}  // namespace
}  // namespace anycl::test
