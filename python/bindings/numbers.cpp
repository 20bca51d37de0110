#include "numbers.hpp"

#include <cmath>
#include <cstring>
#include <limits>

#include "text/strings.hpp"

namespace anycl::python {
namespace {

using NumberKind = NumberType::Kind;

struct Scalar {
    std::string_view name;
    NumberKind kind;
    std::size_t width;
};

constexpr Scalar scalars[] = {
    {"char", NumberKind::signed_integer, 1},
    {"uchar", NumberKind::unsigned_integer, 1},
    {"short", NumberKind::signed_integer, 2},
    {"ushort", NumberKind::unsigned_integer, 2},
    {"int", NumberKind::signed_integer, 4},
    {"uint", NumberKind::unsigned_integer, 4},
    {"long", NumberKind::signed_integer, 8},
    {"ulong", NumberKind::unsigned_integer, 8},
    {"half", NumberKind::real, 2},
    {"float", NumberKind::real, 4},
    {"double", NumberKind::real, 8},
};

template <typename Value, typename Number>
Fit store(Number number, NumberBytes& bytes) {
    if constexpr (std::is_integral_v<Value>) {
        if (!std::in_range<Value>(number)) return Fit::out_of_range;
    }
    const auto value = static_cast<Value>(number);
    std::memcpy(bytes.data(), &value, sizeof value);
    return Fit::exact;
}

template <typename Signed, typename Number>
Fit store_integer(Number number, NumberKind kind, NumberBytes& bytes) {
    return kind == NumberKind::signed_integer ? store<Signed>(number, bytes)
                                              : store<std::make_unsigned_t<Signed>>(number, bytes);
}

template <typename Number>
Fit store_integer(Number number, NumberType type, NumberBytes& bytes) {
    switch (type.width) {
        case 1: return store_integer<std::int8_t>(number, type.kind, bytes);
        case 2: return store_integer<std::int16_t>(number, type.kind, bytes);
        case 4: return store_integer<std::int32_t>(number, type.kind, bytes);
        default: return store_integer<std::int64_t>(number, type.kind, bytes);
    }
}

/// Consumes Python's error.
Fit failure() {
    const bool is_overflow = PyErr_ExceptionMatches(PyExc_OverflowError) != 0;
    PyErr_Clear();
    return is_overflow ? Fit::out_of_range : Fit::wrong_kind;
}

Fit pack_integer(nb::handle number, NumberType type, NumberBytes& bytes) {
    const auto integer = nb::steal(PyNumber_Index(number.ptr()));
    if (!integer) return failure();
    int overflow = 0;
    const long long small = PyLong_AsLongLongAndOverflow(integer.ptr(), &overflow);
    if (overflow == 0) return store_integer(small, type, bytes);
    const unsigned long long large = PyLong_AsUnsignedLongLong(integer.ptr());
    return PyErr_Occurred() ? failure() : store_integer(large, type, bytes);
}

Fit pack_real(nb::handle number, NumberType type, NumberBytes& bytes) {
    const double real = PyFloat_AsDouble(number.ptr());
    if (real == -1 && PyErr_Occurred()) return failure();
    if (type.width == sizeof(double)) return store<double>(real, bytes);
    if (type.width == sizeof(float)) {
        const bool overflows = std::isfinite(real) && std::isinf(static_cast<float>(real));
        return overflows ? Fit::out_of_range : store<float>(real, bytes);
    }
    auto* half = reinterpret_cast<char*>(bytes.data());
    return PyFloat_Pack2(real, half, PY_LITTLE_ENDIAN) == 0 ? Fit::exact : failure();
}

}  // namespace

NumberType NumberType::named(std::string_view name) {
    const std::string compact = text::replace_all(text::trim(name), "unsigned ", "u");
    for (const Scalar& scalar : scalars) {
        if (!compact.starts_with(scalar.name)) continue;
        const std::string count = compact.substr(scalar.name.size());
        if (count.empty()) return {scalar.kind, scalar.width, 1};
        if (!text::has_word("2 3 4 8 16", count)) continue;
        return {scalar.kind, scalar.width, count == "3" ? 4 : *text::parse<std::size_t>(count)};
    }
    return {};
}

NumberKind NumberType::kind_of_format(std::string_view format) {
    // Past the marks of a struct, a complex number, a shape and this machine's byte order.
    const auto first = format.find_first_not_of(PY_LITTLE_ENDIAN ? "T{Z(,)0123456789@=^<"
                                                                 : "T{Z(,)0123456789@=^>!");
    const auto is_among = [&](std::string_view codes) {
        return first < format.size() && codes.find(format[first]) < codes.size();
    };
    if (is_among("efd")) return NumberKind::real;
    if (is_among("ilqhbn")) return NumberKind::signed_integer;
    return is_among("ILQHBN?c") ? NumberKind::unsigned_integer : NumberKind::other;
}

Fit pack(nb::handle number, NumberType type, NumberBytes& bytes) {
    return type.kind == NumberKind::real ? pack_real(number, type, bytes)
                                         : pack_integer(number, type, bytes);
}

}  // namespace anycl::python
