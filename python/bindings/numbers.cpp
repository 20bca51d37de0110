#include "numbers.hpp"

namespace anycl::python {
namespace {

using NumberKind = NumberType::Kind;

/// Clears the pending Python exception, and returns the reason for it.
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
    if (overflow == 0) return runtime::pack(std::int64_t{small}, type, bytes);
    const unsigned long long large = PyLong_AsUnsignedLongLong(integer.ptr());
    return PyErr_Occurred() ? failure() : runtime::pack(std::uint64_t{large}, type, bytes);
}

Fit pack_real(nb::handle number, NumberType type, NumberBytes& bytes) {
    const double real = PyFloat_AsDouble(number.ptr());
    return real == -1 && PyErr_Occurred() ? failure() : runtime::pack(real, type, bytes);
}

}  // namespace

NumberKind kind_of_format(std::string_view format) {
    // Skip the prefixes for a struct, a complex number, a shape and the native byte order.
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
