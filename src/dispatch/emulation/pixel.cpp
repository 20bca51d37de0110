// The loader links no maths library, so rounding and the sRGB curve are done here.
#include "dispatch/emulation/pixel.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <CL/cl_half.h>

namespace anycl::dispatch::emulation {
namespace {

struct Order {
    cl_channel_order name;
    /// The channels in the order of memory, where x is padding.
    std::string_view channels;
    bool is_srgb = false;
};

constexpr Order orders[] = {
    {CL_R, "r"},
    {CL_A, "a"},
    {CL_RG, "rg"},
    {CL_RA, "ra"},
    {CL_RGB, "rgb"},
    {CL_RGBA, "rgba"},
    {CL_BGRA, "bgra"},
    {CL_ARGB, "argb"},
    {CL_ABGR, "abgr"},
    {CL_INTENSITY, "r"},
    {CL_LUMINANCE, "r"},
    {CL_DEPTH, "r"},
    {CL_Rx, "rx"},
    {CL_RGx, "rgx"},
    {CL_RGBx, "rgbx"},
    {CL_sRGB, "rgb", true},
    {CL_sRGBx, "rgbx", true},
    {CL_sRGBA, "rgba", true},
    {CL_sBGRA, "bgra", true},
};

enum class Number { unorm, snorm, unsigned_integer, signed_integer, half, single };

struct Type {
    cl_channel_type name;
    Number number;
    /// The size in bytes of a channel, or of the whole pixel if the type is packed.
    std::size_t size;
    /// The bits of red, green, blue and alpha in a packed type, from the high end.
    std::array<int, 4> packing{};
};

constexpr Type types[] = {
    {CL_UNORM_INT8, Number::unorm, 1},
    {CL_UNORM_INT16, Number::unorm, 2},
    {CL_SNORM_INT8, Number::snorm, 1},
    {CL_SNORM_INT16, Number::snorm, 2},
    {CL_UNSIGNED_INT8, Number::unsigned_integer, 1},
    {CL_UNSIGNED_INT16, Number::unsigned_integer, 2},
    {CL_UNSIGNED_INT32, Number::unsigned_integer, 4},
    {CL_SIGNED_INT8, Number::signed_integer, 1},
    {CL_SIGNED_INT16, Number::signed_integer, 2},
    {CL_SIGNED_INT32, Number::signed_integer, 4},
    {CL_HALF_FLOAT, Number::half, 2},
    {CL_FLOAT, Number::single, 4},
    {CL_UNORM_SHORT_565, Number::unorm, 2, {5, 6, 5, 0}},
    {CL_UNORM_SHORT_555, Number::unorm, 2, {5, 5, 5, 0}},
    {CL_UNORM_INT_101010, Number::unorm, 4, {10, 10, 10, 0}},
    {CL_UNORM_INT_101010_2, Number::unorm, 4, {10, 10, 10, 2}},
};

/// Returns `value * high`, saturated and rounded to the nearest, ties to even. NaN gives 0.
std::int64_t scale(float value, std::int64_t low, std::int64_t high) {
    const float product = value * static_cast<float>(high);
    if (product >= static_cast<float>(high)) return high;
    if (product <= static_cast<float>(low)) return low;
    const float magnitude = product < 0 ? -product : product;
    if (!(magnitude > 0)) return 0;
    auto whole = static_cast<std::int64_t>(magnitude);
    const float rest = magnitude - static_cast<float>(whole);
    if (rest > 0.5F || (rest == 0.5F && whole % 2 == 1)) ++whole;
    return product < 0 ? -whole : whole;
}

double power(double base, int exponent) {
    double result = 1;
    while (exponent-- > 0) result *= base;
    return result;
}

/// Counts the midpoints between codes that `linear` reaches. The curve's exponent is 12/5.
std::uint32_t to_srgb(double linear) {
    std::uint32_t code = 0;
    for (; code < 255; ++code) {
        const double midpoint = (code + 0.5) / 255;
        const bool is_reached = midpoint <= 0.04045
                                    ? linear >= midpoint / 12.92
                                    : power(linear, 5) >= power((midpoint + 0.055) / 1.055, 12);
        if (!is_reached) break;
    }
    return code;
}

/// Converts one 32-bit component of a colour to a channel's value in the low `bits` bits.
std::int64_t convert(std::uint32_t component, Number number, int bits) {
    const auto real = std::bit_cast<float>(component);
    const std::int64_t top = (std::int64_t{1} << bits) - 1;
    const std::int64_t signed_top = top / 2;
    switch (number) {
        case Number::unorm: return scale(real, 0, top);
        case Number::snorm: return scale(real, -signed_top - 1, signed_top);
        case Number::unsigned_integer: return std::min<std::int64_t>(component, top);
        case Number::signed_integer:
            return std::clamp<std::int64_t>(std::bit_cast<std::int32_t>(component), -signed_top - 1,
                                            signed_top);
        case Number::half: return cl_half_from_float(real, CL_HALF_RTE);
        case Number::single: break;
    }
    return component;
}

/// Reads only the one component, because a depth image's colour is a single float.
std::uint32_t component(const void* colour, std::size_t index) {
    std::uint32_t value = 0;
    std::memcpy(&value, static_cast<const char*>(colour) + index * sizeof value, sizeof value);
    return value;
}

void append(std::vector<unsigned char>& pixel, std::int64_t value, std::size_t size) {
    for (std::size_t byte = 0; byte < size; ++byte) {
        const std::size_t place =
            std::endian::native == std::endian::little ? byte : size - 1 - byte;
        pixel.push_back(static_cast<unsigned char>(value >> 8 * place));
    }
}

std::int64_t pack(const Type& type, const void* colour) {
    std::int64_t word = 0;
    for (std::size_t index = 0; index < type.packing.size(); ++index) {
        const int bits = type.packing[index];
        if (bits > 0) word = word << bits | convert(component(colour, index), type.number, bits);
    }
    return word;
}

std::int64_t encode_channel(char channel, const Order& order, const Type& type,
                            const void* colour) {
    if (channel == 'x') return 0;
    const std::uint32_t value = component(colour, std::string_view("rgba").find(channel));
    if (order.is_srgb && channel != 'a') return to_srgb(std::bit_cast<float>(value));
    return convert(value, type.number, static_cast<int>(8 * type.size));
}

}  // namespace

std::vector<unsigned char> encode_pixel(cl_image_format format, const void* colour) {
    const auto* order = std::ranges::find(orders, format.image_channel_order, &Order::name);
    const auto* type = std::ranges::find(types, format.image_channel_data_type, &Type::name);
    if (order == std::end(orders) || type == std::end(types)) return {};

    std::vector<unsigned char> pixel;
    if (type->packing[0] == 0) {
        for (const char channel : order->channels) {
            append(pixel, encode_channel(channel, *order, *type, colour), type->size);
        }
    } else if (order->channels.starts_with("rgb")) {
        append(pixel, pack(*type, colour), type->size);
    }
    return pixel;
}

std::size_t pixel_size(cl_image_format format) {
    const std::uint32_t black[4]{};
    return encode_pixel(format, black).size();
}

}  // namespace anycl::dispatch::emulation
