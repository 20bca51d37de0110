#include <numeric>
#include <random>

#include "runtime/fixture.hpp"

namespace anycl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using Bytes = std::vector<unsigned char>;

struct Buffers : OnEachDriver {};
INSTANTIATE_TEST_SUITE_P(, Buffers, testing::Values(pocl, "Clover"));

TEST_P(Buffers, AreWrittenCopiedFilledMappedAndRead) {
    const Buffer from(context, std::vector{1, 2, 3, 4});
    const Buffer to(context, 6 * sizeof(int));
    queue.fill(to, 9);
    queue.write(from, std::array{7}, sizeof(int));
    queue.copy(from, to, 0, sizeof(int));
    {
        const Mapping last = queue.map(to, CL_MAP_READ | CL_MAP_WRITE, 5 * sizeof(int));
        ASSERT_THAT(last.as<int>(), ElementsAre(9));
        last.as<int>()[0] = 8;
    }
    EXPECT_THAT(queue.read<int>(to), ElementsAre(9, 1, 7, 3, 4, 8));
}

TEST_P(Buffers, ShareMemoryWithTheirSubBuffers) {
    const std::size_t step = device.info<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;
    // Clover reads the initial content again for each sub-buffer, even if it has been freed.
    const Bytes content(2 * step, 1);
    const Buffer whole(context, content);
    queue.write(whole.sub_buffer(step, to_end), Bytes(step, 2));
    const auto bytes = queue.read<unsigned char>(whole);
    EXPECT_EQ(bytes[step - 1], 1);
    EXPECT_EQ(bytes[step], 2);
}

TEST_P(Buffers, MoveRectanglesAsAHostLoopDoes) {
    constexpr std::size_t side = 8;
    Bytes grid(side * side);
    std::iota(grid.begin(), grid.end(), 0);
    const Buffer source(context, grid);
    std::mt19937 random(5);
    for (int round = 0; round < 20; ++round) {
        const std::size_t x = random() % side;
        const std::size_t y = random() % side;
        const Extent shape{1 + random() % (side - x), 1 + random() % (side - y)};
        Bytes expected;
        for (std::size_t i = 0; i < shape[0] * shape[1]; ++i) {
            expected.push_back(grid[(y + i / shape[0]) * side + x + i % shape[0]]);
        }
        const Rect place{{x, y}, side};
        Bytes part(expected.size());
        queue.read_rect(source, place, part, {}, shape);
        ASSERT_EQ(part, expected);

        const Buffer packed(context, expected.size());
        queue.copy_rect(source, place, packed, {}, shape);
        ASSERT_EQ(queue.read<unsigned char>(packed), expected);

        const Buffer written(context, expected.size());
        queue.write_rect(written, {}, grid, place, shape);
        ASSERT_EQ(queue.read<unsigned char>(written), expected);
    }
}

TEST_P(Buffers, RefuseBytesPastAnEndAndAcceptNone) {
    const Buffer buffer(context, 16);
    Bytes host(8);
    EXPECT_ERROR(queue.read(buffer, host, 12), "has 16 bytes, too few for 8 bytes at offset 12");
    EXPECT_ERROR(queue.read(buffer, host, to_end - 3), "has 16 bytes");
    EXPECT_ERROR(queue.read_rect(buffer, {}, host, {}, {4, 4}), "needs 16 bytes of host memory");
    EXPECT_ERROR(queue.read_rect(buffer, {}, host, {{0, 2}, to_end / 2 + 1}, 4), "host memory");
    EXPECT_ERROR(queue.fill(buffer, std::array<char, 3>{}), "not 3");
    EXPECT_ERROR(Buffer(context, 0), "cannot be empty");
    EXPECT_ERROR(Buffer(context, to_end / 2), "exceeds the limit");
    EXPECT_EQ(queue.write(buffer, Bytes()).status(), CL_COMPLETE);
}

using Memories = OnPocl;

TEST_F(Memories, KeepTheirContentWhenTheyMigrate) {
    const Buffer buffer(context, std::vector{4, 2});
    queue.migrate({buffer}).wait();
    EXPECT_THAT(queue.read<int>(buffer), ElementsAre(4, 2));
}

TEST_F(Memories, ImagesAreFilledCopiedMappedAndSampled) {
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const Image first(context, format, {2, 2});
    const Image second(context, format, {2, 2});
    const Buffer buffer(context, 16);
    queue.write(first, std::array{1U, 2U, 3U, 4U});
    queue.fill(first, cl_uint4{{9, 0, 0, 0}}, {{1, 1}});
    queue.copy(first, buffer);
    queue.copy(buffer, second);
    queue.copy(first, second, {{0, 1}, {1, 1}});
    std::array<cl_uint, 4> pixels{};
    queue.read(second, pixels);
    EXPECT_THAT(pixels, ElementsAre(3, 2, 3, 9));
    {
        const Mapping row = queue.map(second, CL_MAP_READ, {{0, 1}});
        EXPECT_THAT(row.as<cl_uint>(), ElementsAre(3, 9));
    }
    const Kernel sample = build(R"(kernel void k(read_only image2d_t i, sampler_t s, global uint* o)
                                   { o[get_global_id(0)] = read_imageui(i, s, (int2)(5, 5)).x; })");
    sample(queue, 4, second, Sampler(context, false, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST),
           buffer);
    EXPECT_THAT(queue.read<cl_uint>(buffer), Each(9));

    Bytes small(15);
    EXPECT_ERROR(queue.read(second, small), "needs 16 bytes");
    EXPECT_ERROR(queue.read(second, pixels, {{2, 0}}), "leaves the image of 2 x 2");
}

TEST_F(Memories, SvmIsSharedWithKernels) {
    const Svm svm(context, 4 * sizeof(int));
    queue.fill_svm(svm.as<int>(), std::array{5});
    queue.copy_svm(std::array{1}, svm.as<int>().subspan(3));
    build("kernel void k(global int* x) { x[get_global_id(0)] += 1; }")(queue, 4, svm);
    const Mapping mapping = queue.map(svm);
    EXPECT_THAT(mapping.as<int>(), ElementsAre(6, 6, 6, 2));
    EXPECT_ERROR(Svm(Context(device_of("Clover")), 4), "has no shared virtual memory");
}

}  // namespace
}  // namespace anycl::test
