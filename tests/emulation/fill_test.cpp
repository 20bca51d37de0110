#include <cmath>
#include <cstdint>
#include <map>
#include <set>

#include "dispatch/emulation/pixel.hpp"
#include "emulation/rig.hpp"

namespace anycl::test {
namespace {

using dispatch::emulation::encode_pixel;
using Floats = std::array<float, 4>;
using Integers = std::array<cl_int, 4>;

/// Returns the fill's error code, its event's type and the buffer's content.
auto fill(Rig& rig, std::size_t length, Bytes pattern, std::size_t offset, std::size_t size) {
    cl_mem buffer = rig.buffer(Bytes(length, 9), CL_MEM_READ_ONLY);
    cl_event event = nullptr;
    const cl_int code = cl.clEnqueueFillBuffer(rig.queue, buffer, pattern.data(), pattern.size(),
                                               offset, size, 0, nullptr, &event);
    std::ranges::fill(pattern, 0);
    return std::tuple(code, rig.keep(event) ? command_type(event) : 0, rig.read(buffer));
}

TEST(FillBuffer, MatchesTheNativeOneOnRandomArguments) {
    Random random;
    for (const bool out_of_order : {false, true}) {
        Rig old(out_of_order ? "1.0" : "1.1", out_of_order);
        Rig native("pocl", out_of_order);
        ASSERT_EQ(old.support("clEnqueueFillBuffer"), Kind::emulated);
        std::set<cl_int> codes;
        for (int round = 0; round < 200; ++round) {
            const std::size_t length = round % 20 ? 2048 : 600'000;
            const Bytes pattern = random.bytes((1 << random.between(0, 8)) + random.one_in(10));
            const auto multiple = [&](std::size_t low, std::size_t limit) {
                return random.between(low, limit / pattern.size()) * pattern.size() +
                       random.one_in(12);
            };
            const std::size_t offset = multiple(0, length / 4);
            const std::size_t size = multiple(1, length);
            const auto expected = fill(native, length, pattern, offset, size);
            ASSERT_EQ(fill(old, length, pattern, offset, size), expected) << "round " << round;
            codes.insert(std::get<0>(expected));
        }
        EXPECT_THAT(codes, testing::UnorderedElementsAre(CL_SUCCESS, CL_INVALID_VALUE));
    }
}

TEST(FillBuffer, HandlesTheEdges) {
    Rig rig("1.1");
    const Bytes untouched(8, 9);
    EXPECT_EQ(fill(rig, 8, {1}, 8, 0), std::tuple(CL_SUCCESS, CL_COMMAND_FILL_BUFFER, untouched));
    EXPECT_EQ(fill(rig, 8, {1}, 4, SIZE_MAX - 1), std::tuple(CL_INVALID_VALUE, 0, untouched));
    EXPECT_EQ(fill(rig, 8, {}, 0, 8), std::tuple(CL_INVALID_VALUE, 0, untouched));
}

auto fill_image(Rig& rig, cl_image_format format, Extent size, const void* colour, Extent origin,
                Extent region) {
    cl_mem image = rig.image(format, size, Bytes(16 * size[0] * size[1] * size[2], 9));
    cl_event event = nullptr;
    const cl_int code = cl.clEnqueueFillImage(rig.queue, image, colour, origin.data(),
                                              region.data(), 0, nullptr, &event);
    return std::tuple(code, rig.keep(event) ? command_type(event) : 0, rig.read_image(image, size));
}

std::vector<cl_image_format> formats_of(const Rig& rig) {
    std::vector<cl_image_format> formats(256);
    cl_uint count = 0;
    EXPECT_OK(cl.clGetSupportedImageFormats(rig.context, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D,
                                            256, formats.data(), &count));
    formats.resize(count);
    return formats;
}

/// PoCL truncates where the specification rounds, so the values lie where both give the same.
float random_real(Random& random, cl_channel_type type) {
    const std::map<cl_channel_type, std::size_t> tops{{CL_SNORM_INT8, 127},
                                                      {CL_UNORM_INT8, 255},
                                                      {CL_SNORM_INT16, 32767},
                                                      {CL_UNORM_INT16, 65535}};
    const float sign = random.one_in(3) ? -1 : 1;
    if (!tops.contains(type)) return sign * static_cast<float>(random.between(1, 1500)) / 1024;
    const std::size_t top = tops.at(type);
    return sign * (static_cast<float>(random.between(0, top + top / 4)) + 0.25F) /
           static_cast<float>(top);
}

Integers random_colour(Random& random, cl_channel_type type) {
    const bool is_integer = type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32;
    Integers colour{};
    for (cl_int& component : colour) {
        const int number = static_cast<int>(random.between(0, 3000)) - 1500;
        component = is_integer ? number * (1 << random.between(0, 8)) / 8
                               : std::bit_cast<cl_int>(random_real(random, type));
    }
    return colour;
}

TEST(FillImage, MatchesTheNativeOneInEveryFormat) {
    Random random;
    Rig old("1.1", true);
    Rig native("pocl");
    ASSERT_EQ(old.support("clEnqueueFillImage"), Kind::emulated);
    std::set<cl_int> codes;
    for (const cl_image_format format : formats_of(native)) {
        for (int round = 0; round < 8; ++round) {
            const Extent size{7, 5, round % 2 ? 3U : 1U};
            const Extent origin{random.between(0, 2), random.between(0, 1),
                                random.between(0, size[2] / 2)};
            const Extent region{random.between(1, 6), random.between(1, 4),
                                random.between(1, size[2])};
            const Integers colour = random_colour(random, format.image_channel_data_type);
            const auto expected = fill_image(native, format, size, &colour, origin, region);
            ASSERT_EQ(fill_image(old, format, size, &colour, origin, region), expected)
                << std::hex << format.image_channel_order << ' ' << format.image_channel_data_type;
            codes.insert(std::get<0>(expected));
        }
    }
    EXPECT_THAT(codes, testing::UnorderedElementsAre(CL_SUCCESS, CL_INVALID_VALUE));
}

TEST(FillImage, CoversRegionsLargerThanItsStagingBuffer) {
    Rig old("1.1");
    Rig native("pocl");
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    const Floats colour{1, 2, 3, 4};
    for (const Extent size : {Extent{600, 500, 1}, Extent{300, 300, 4}}) {
        const Extent region{size[0] - 1, size[1] - 1, size[2]};
        EXPECT_TRUE(fill_image(old, format, size, &colour, {1, 1, 0}, region) ==
                    fill_image(native, format, size, &colour, {1, 1, 0}, region));
    }
}

template <typename Channel>
Bytes stored(std::initializer_list<Channel> channels) {
    const auto* begin = reinterpret_cast<const unsigned char*>(channels.begin());
    return {begin, begin + channels.size() * sizeof(Channel)};
}

TEST(Pixels, HaveTheirChannelsInOrder) {
    const Integers colour{1, 2, 3, 4};
    const std::pair<cl_channel_order, Bytes> cases[] = {{CL_R, {1}},
                                                        {CL_A, {4}},
                                                        {CL_RG, {1, 2}},
                                                        {CL_RA, {1, 4}},
                                                        {CL_RGBA, {1, 2, 3, 4}},
                                                        {CL_BGRA, {3, 2, 1, 4}},
                                                        {CL_ARGB, {4, 1, 2, 3}},
                                                        {CL_ABGR, {4, 3, 2, 1}},
                                                        {CL_INTENSITY, {1}},
                                                        {CL_LUMINANCE, {1}},
                                                        {CL_Rx, {1, 0}},
                                                        {CL_RGx, {1, 2, 0}},
                                                        {0x4076, {}}};
    for (const auto& [order, expected] : cases) {
        EXPECT_EQ(encode_pixel({order, CL_UNSIGNED_INT8}, &colour), expected) << order;
    }
    const float depth = 0.5F;
    EXPECT_EQ(encode_pixel({CL_DEPTH, CL_FLOAT}, &depth), stored({depth}));
}

TEST(Pixels, SaturateAndRoundToEven) {
    const auto real = [](cl_channel_type type, Floats colour, cl_channel_order order = CL_RGBA) {
        return encode_pixel({order, type}, &colour);
    };
    EXPECT_EQ(real(CL_UNORM_INT8, {0.5F, -1, INFINITY, NAN}), (Bytes{128, 0, 255, 0}));
    EXPECT_EQ(real(CL_SNORM_INT8, {0.5F, -1, -9, 9}), stored<cl_char>({64, -127, -128, 127}));
    EXPECT_EQ(real(CL_UNORM_INT16, {0.5F, 0, 1, 2}), stored<cl_ushort>({32768, 0, 65535, 65535}));
    EXPECT_EQ(real(CL_SNORM_INT16, {-0.5F, NAN, 1, -1}),
              stored<cl_short>({-16384, 0, 32767, -32767}));
    EXPECT_EQ(real(CL_HALF_FLOAT, {1, -2, 1e6F, 2049}),
              stored<cl_half>({0x3C00, 0xC000, 0x7C00, 0x6800}));
    EXPECT_EQ(real(CL_UNORM_SHORT_565, {1, 0.5F, 0, 1}, CL_RGB),
              stored<cl_ushort>({31 << 11 | 32 << 5}));
    EXPECT_EQ(real(CL_UNORM_SHORT_555, {1, 0, 0.5F, 1}, CL_RGBx),
              stored<cl_ushort>({31 << 10 | 16}));
    EXPECT_EQ(real(CL_UNORM_INT_101010, {1, 0, 0.5F, 1}, CL_RGB),
              stored<cl_uint>({1023 << 20 | 512}));
    EXPECT_EQ(real(CL_UNORM_INT_101010_2, {0, 1, 0, 0.5F}), stored<cl_uint>({1023 << 12 | 2}));

    const Integers colour{-1, 300, -70000, 70000};
    const auto integer = [&](cl_channel_type type) {
        return encode_pixel({CL_RGBA, type}, &colour);
    };
    EXPECT_EQ(integer(CL_SIGNED_INT8), stored<cl_char>({-1, 127, -128, 127}));
    EXPECT_EQ(integer(CL_SIGNED_INT16), stored<cl_short>({-1, 300, -32768, 32767}));
    EXPECT_EQ(integer(CL_UNSIGNED_INT16), stored<cl_ushort>({65535, 300, 65535, 65535}));
    EXPECT_EQ(integer(CL_UNSIGNED_INT32), stored<cl_int>({-1, 300, -70000, 70000}));
}

TEST(Pixels, FollowTheSrgbCurve) {
    for (int step = -10; step <= 1034; ++step) {
        const Floats colour{static_cast<float>(step) / 1024, 0, 1, 0.25F};
        const double linear = std::clamp<double>(colour[0], 0, 1);
        const double curved =
            linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
        const auto red = static_cast<unsigned char>(std::lround(255 * curved));
        ASSERT_EQ(encode_pixel({CL_sRGBA, CL_UNORM_INT8}, &colour), (Bytes{red, 0, 255, 64}));
        ASSERT_EQ(encode_pixel({CL_sBGRA, CL_UNORM_INT8}, &colour), (Bytes{255, 0, red, 64}));
    }
}

}  // namespace
}  // namespace anycl::test
