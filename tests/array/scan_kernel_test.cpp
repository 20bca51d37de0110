#include <numeric>

#include "fixture.hpp"

namespace anycl::test {
namespace {

ANYCL_IN_EACH_VARIANT(CustomScans);

/// This size takes several of a CPU's chunks, or of a GPU's tiles.
std::int64_t many_for(std::string_view shape) { return shape == "cpu" ? 140001 : 19001; }

/// Composes maps x -> m * x + c, with m in the high half. The order of the operands matters.
constexpr const char* composition =
    "((a >> 16) * (b >> 16)) << 16 | ((a * (b >> 16) + b) & 0xFFFF)";
std::uint32_t compose(std::uint32_t a, std::uint32_t b) {
    return ((a >> 16) * (b >> 16)) << 16 | ((a * (b >> 16) + b) & 0xFFFF);
}

std::vector<std::uint32_t> invertible(std::vector<std::uint32_t> maps) {
    for (std::uint32_t& map : maps) map |= 1U << 16;
    return maps;
}

CustomScan composing(const char* output) {
    return {"x[i]", composition, "1 << 16", output, DType::uint32};
}

TEST_P(CustomScans, KeepsTheOrderOfOperandsInPlaceToo) {
    auto maps = invertible(random_values<std::uint32_t>(many_for(GetParam()), 0, 0xFFFFFFFF));
    const Array x = to_device(queue, maps);
    const Array y = zeros(queue, x.shape(), x.dtype());
    std::partial_sum(maps.begin(), maps.end(), maps.begin(), compose);
    const ScanKernel scan("uint* x, uint* y", composing("y[i] = item"));
    scan(x, y);
    EXPECT_EQ(y.to_vector<std::uint32_t>(), maps);
    scan(x, x);
    EXPECT_EQ(x.to_vector<std::uint32_t>(), maps);
}

TEST_P(CustomScans, ReadsAllInputsBeforeAnyOutput) {
    auto host = random_values<int>(many_for(GetParam()), -9, 9);
    const Array x = to_device(queue, host);
    const ScanKernel scan("int* x",
                          {"x[i]", "a + b", "0", "x[N - 1 - i] = last_item - item", DType::int32});
    scan(x);
    std::ranges::reverse(host);
    std::exclusive_scan(host.begin(), host.end(), host.begin(), 0);
    EXPECT_EQ(x.to_vector<int>(), host);
}

TEST_P(CustomScans, RestartsAtEachSegmentWithoutANeutral) {
    const auto host = random_values<int>(many_for(GetParam()), -3000, -1);
    std::vector<int> before(host.size());
    for (std::size_t i = 1; i < host.size(); ++i) {
        const int most = before[i - 1] == 0 ? host[i - 1] : std::max(before[i - 1], host[i - 1]);
        before[i] = host[i] == -7 ? 0 : most;
    }
    const Array x = to_device(queue, host);
    const Array y = ones(queue, x.shape(), x.dtype());
    const ScanKernel scan("int* x, int* y, int mark", {.input = "x[i]",
                                                       .combine = "max(a, b)",
                                                       .neutral = "",
                                                       .output = "y[i] = prev_item",
                                                       .dtype = DType::int32,
                                                       .starts_segment = "a == mark"});
    scan(x, y, -7);
    EXPECT_EQ(y.to_vector<int>(), before);
}

/// `withheld` has a bit for each of every 32 tiles that never publishes its status.
void expect_scan_despite(const std::string& withheld, std::size_t size) {
    const Queue queue = queue_with_variant("gpu");
    std::mt19937 random(2026);
    std::vector<std::uint32_t> maps(size);
    std::ranges::generate(maps, random);
    maps = invertible(maps);
    const Array x = to_device(queue, maps);
    const Array y = zeros(queue, x.shape(), x.dtype());
    std::partial_sum(maps.begin(), maps.end(), maps.begin(), compose);
    // Any other kernel than the one that the device should get spoils the results.
    const std::string output = queue.device().has_extension("cl_khr_int64_base_atomics")
                                   ? "y[i] = item ^ ANYCL_LOOKS_BACK ^ 1"
                                   : "y[i] = item ^ ANYCL_LOOKS_BACK";
    const ScanKernel scan("uint* x, uint* y", composing(output.c_str()),
                          {.options = "-D ANYCL_SILENT_TILES=" + withheld});
    scan(x, y);
    EXPECT_EQ(y.to_vector<std::uint32_t>(), maps);
}

TEST(ScanLookingBack, NeedsNoProgressFromOtherGroups) { expect_scan_despite("0xDDDDDDDDU", 19001); }

TEST(ScanLookingBack, GoesThroughMoreTilesThanAGroupHasWorkItems) {
    // Each tile rereads all before it, so Oclgrind only gets through a few.
    const int size = driver_under_test() == "nvidia" ? 800000 : 470000;
    expect_scan_despite("0xFFFFFFFFU",
                        static_cast<std::size_t>(large_unless_simulated(size, 19001)));
}

TEST(ScanKernels, RefuseMoreElementsThanTheirIndexCounts) {
    CustomScan code = composing("x[i] = item");
    code.index = DType::int8;
    const Array x(queue_with_variant("cpu"), 128, DType::uint32);
    EXPECT_ERROR(ScanKernel("uint* x", code)(x), "128 elements, too many for its index of int8");
}

}  // namespace
}  // namespace anycl::test
