#include "runtime/numbers.hpp"

#include <cmath>
#include <cstring>
#include <utility>

#include <CL/cl_half.h>

#include <anycl/opencl.hpp>

#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

using NumberKind = NumberType::Kind;

constexpr std::pair<std::string_view, NumberType> scalar_types[] = {
    {"char", NumberType::of<cl_char>()},       {"uchar", NumberType::of<cl_uchar>()},
    {"short", NumberType::of<std::int16_t>()}, {"ushort", NumberType::of<std::uint16_t>()},
    {"int", NumberType::of<std::int32_t>()},   {"uint", NumberType::of<std::uint32_t>()},
    {"long", NumberType::of<std::int64_t>()},  {"ulong", NumberType::of<std::uint64_t>()},
    {"half", {NumberKind::real, 2}},           {"float", NumberType::of<float>()},
    {"double", NumberType::of<double>()},
};

/// The smallest numbers that round to infinity in each type.
constexpr double half_overflow = 65520;
constexpr double float_overflow = 0x1.ffffffp127;

/// Calls `use` with a zero of the integer type.
auto with_integer_type(NumberType type, const auto& use) {
    const auto either = [&]<typename Signed>(Signed zero) {
        return type.kind == NumberKind::signed_integer ? use(zero)
                                                       : use(std::make_unsigned_t<Signed>{});
    };
    switch (type.width) {
        case 1: return either(std::int8_t{});
        case 2: return either(std::int16_t{});
        case 4: return either(std::int32_t{});
        default: return either(std::int64_t{});
    }
}

template <typename Value>
Value value_at(const void* bytes) {
    Value value{};
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <typename Value>
Fit store(Value value, NumberBytes& bytes) {
    std::memcpy(bytes.data(), &value, sizeof value);
    return Fit::exact;
}

Fit pack_real(double real, std::size_t width, NumberBytes& bytes) {
    if (width == sizeof(double)) return store(real, bytes);
    const bool is_float = width == sizeof(float);
    if (std::isfinite(real) && std::fabs(real) >= (is_float ? float_overflow : half_overflow))
        return Fit::out_of_range;
    return is_float ? store(static_cast<float>(real), bytes)
                    : store(cl_half_from_double(real, CL_HALF_RTE), bytes);
}

}  // namespace

NumberType number_type_named(std::string_view name) {
    const std::string compact = text::replace_all(text::trim(name), "unsigned ", "u");
    for (const auto& [scalar, type] : scalar_types) {
        if (!compact.starts_with(scalar)) continue;
        const std::string count = compact.substr(scalar.size());
        if (count.empty()) return type;
        if (!text::has_word("2 3 4 8 16", count)) continue;
        return {type.kind, type.width, *text::parse<std::uint8_t>(count == "3" ? "4" : count)};
    }
    return {};
}

std::string dtype_name(NumberType type) {
    const char* integer = type.kind == NumberKind::signed_integer ? "int" : "uint";
    return text::concat(type.is_real() ? "float" : integer, 8 * type.width);
}

bool are_alike(NumberKind left, NumberKind right) {
    return left != NumberKind::other && right != NumberKind::other &&
           (left == NumberKind::real) == (right == NumberKind::real);
}

Number read_number(const void* bytes, NumberType type) {
    if (type.is_real()) {
        if (type.width == sizeof(float)) return double{value_at<float>(bytes)};
        return type.width == sizeof(double) ? value_at<double>(bytes)
                                            : static_cast<double>(value_at<long double>(bytes));
    }
    return with_integer_type(type, [&]<typename Integer>(Integer) -> Number {
        using Wide = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
        return Wide{value_at<Integer>(bytes)};
    });
}

Fit pack(Number number, NumberType type, NumberBytes& bytes) {
    const auto pack_value = [&]<typename Value>(Value value) {
        if (type.is_real()) return pack_real(static_cast<double>(value), type.width, bytes);
        if constexpr (std::is_integral_v<Value>) {
            return with_integer_type(type, [&]<typename Integer>(Integer) {
                return std::in_range<Integer>(value) ? store(static_cast<Integer>(value), bytes)
                                                     : Fit::out_of_range;
            });
        } else {
            return Fit::wrong_kind;
        }
    };
    return std::visit(pack_value, number);
}

}  // namespace anycl::runtime
