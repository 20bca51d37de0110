#include "array/types.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include <anycl/array/typed.hpp>

#include "array/errors.hpp"

namespace anycl {
namespace {

using engine::Kind;

struct Spelling {
    const char* name;
    const char* device_type;
};
constexpr Spelling spellings[] = {
#define ANYCL_DTYPE(code, name, kind, Host, device_type) {name, device_type},
#include <anycl/detail/dtypes.def>
};

}  // namespace

std::string DType::name() const {
    return code_ == record ? text::concat("a record of ", size_, " bytes") : spellings[code_].name;
}

DType promote(DType first, DType second) {
    if (first == second) return first;
    if (first.kind() != Kind::record && second.kind() != Kind::record)
        return engine::promote_numbers(first, second);
    engine::refuse(engine::ErrorKind::type, "no type holds both ", first.name(), " and ",
                   second.name());
}

namespace engine {

DType result_type(std::span<const OperandType> operands) {
    const auto is_record = [](const OperandType& type) {
        return type.dtype.kind() == Kind::record;
    };
    if (std::ranges::none_of(operands, is_record)) return result_type_of_numbers(operands);
    DType common = operands[0].dtype;
    for (const OperandType& type : operands) common = promote(common, type.dtype);
    return common;
}

void require_safe_cast(DType from, DType to) {
    const bool has_record = from.kind() == Kind::record || to.kind() == Kind::record;
    if (from == to || (!has_record && can_cast_safely(from, to))) return;
    refuse(ErrorKind::type, "expected an array of ", to.name(), ", but got one of ", from.name());
}

void require_conversion(DType from, DType to) {
    if (from != to && (from.kind() == Kind::record || to.kind() == Kind::record))
        refuse(ErrorKind::type, "cannot convert ", from.name(), " to ", to.name());
}

bool can_store(DType from, DType to) {
    if (from.kind() == Kind::record || to.kind() == Kind::record) return from == to;
    return from.kind() <= to.kind();
}

DType compute_type(DType dtype) { return dtype == DType::float16 ? DType::float32 : dtype; }

bool have_same_bits(const Scalar& first, const Scalar& second) {
    return first.dtype() == second.dtype() &&
           std::memcmp(first.data(), second.data(),
                       static_cast<std::size_t>(first.dtype().size())) == 0;
}

DType bits_of(DType dtype) {
    switch (dtype.size()) {
        case 1: return DType::uint8;
        case 2: return DType::uint16;
        case 4: return DType::uint32;
        case 8: return DType::uint64;
        default: return DType::record_of(static_cast<std::size_t>(dtype.size()));
    }
}

std::int64_t alignment_of(DType dtype) {
    return std::clamp<std::int64_t>(dtype.size() & -dtype.size(), 1, 16);
}

std::string device_type(DType dtype) {
    if (dtype.kind() == Kind::record) return text::concat("anycl_record", dtype.size());
    return spellings[dtype.code()].device_type;
}

std::string declaration_of(DType dtype) {
    if (dtype.kind() != Kind::record) return {};
    const std::int64_t unit = alignment_of(dtype);
    return text::concat("typedef struct { ANYCL_BYTES(", unit, ") units[", dtype.size() / unit,
                        "]; } ", device_type(dtype), ";\n");
}

std::string converted(std::string_view value, DType from, DType to) {
    using text::concat;
    // Every byte but zero is true.
    if (from == DType::boolean && to == from) return concat("((", value, ") != 0)");
    if (from == to) return std::string(value);
    require_conversion(from, to);
    const std::string type = device_type(to);
    if (from == DType::boolean) return converted(converted(value, from, from), DType::int32, to);
    if (from == DType::float16)
        return converted(concat("anycl_from_half(", value, ')'), DType::float32, to);
    if (from.kind() == Kind::complex) {
        if (to.kind() == Kind::complex) return concat("convert_", type, '(', value, ')');
        if (to == DType::boolean) return concat("any((", value, ") != 0)");
        return converted(concat('(', value, ").x"), from.part(), to);
    }
    if (to == DType::boolean) return concat("((", value, ") != 0)");
    if (to.kind() == Kind::complex)
        return concat("((", type, ")(", converted(value, from, to.part()), ", 0))");
    if (to == DType::float16) {
        const char* source = from == DType::float64 ? "double" : "float";
        return concat("anycl_half_of_", source, "((", source, ")(", value, "))");
    }
    if (from.kind() == Kind::real && to.is_integer() && to != DType::int32 && to != DType::int64) {
        // Through a signed type, a number that does not fit wraps on every device as in NumPy.
        if (to == DType::uint64)
            return concat("((", value, ") < 0 ? (ulong)(long)(", value, ") : (ulong)(", value,
                          "))");
        return concat("((", type, ")(", to == DType::uint32 ? "long" : "int", ")(", value, "))");
    }
    if (from == DType::int32 && to.is_integer() && to.size() == 8)
        return concat("((", type, ")anycl_widen(", value, "))");
    return concat("((", type, ")(", value, "))");
}

float to_float(Half half) {
    const int exponent = (half.bits >> 10) & 0x1F;
    const int fraction = half.bits & 0x3FF;
    float size = fraction == 0 ? std::numeric_limits<float>::infinity() : std::nanf("");
    if (exponent == 0) size = std::ldexp(static_cast<float>(fraction), -24);
    if (exponent > 0 && exponent < 31)
        size = std::ldexp(static_cast<float>(fraction + 1024), exponent - 25);
    return (half.bits & 0x8000) != 0 ? -size : size;
}

Half to_half(double value) {
    const double size = std::fabs(value);
    int bits = std::isnan(value) ? 0x7E00 : 0x7C00;
    if (size < 65520) {
        // A fraction that rounds up to 2048 carries into the exponent by itself.
        const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
        bits = ((exponent + 14) << 10) +
               static_cast<int>(std::nearbyint(std::ldexp(size, 10 - exponent)));
    }
    return {static_cast<std::uint16_t>(bits | (std::signbit(value) ? 0x8000 : 0))};
}

}  // namespace engine
}  // namespace anycl
