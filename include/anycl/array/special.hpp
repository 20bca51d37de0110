// The special functions of real numbers, with the names and values of scipy.special's.
// docs/special.md lists their domains and errors.
//
// They have a namespace of their own, as programs often have variables named `beta` or `y0`.
#pragma once

#include <anycl/array/operations.hpp>

namespace anycl::special {

// These are elementwise operations, which broadcast and fuse as sqrt() does. They compute in
// float32 for a float16, and in float64 for integers.
#define ANYCL_SPECIAL_FUNCTION(name, count, ...)                            \
    template <typename... Operands>                                         \
        requires(sizeof...(Operands) == count &&                            \
                 (ArrayOperands<Operands...> || ExprOperands<Operands...>)) \
    auto name(const Operands&... operands) {                                \
        return evaluate<Operation::name>(operands...);                      \
    }
#include <anycl/detail/special_functions.def>

using anycl::cbrt;
using anycl::erf;
using anycl::erfc;
using anycl::exp10;
using anycl::exp2;
using anycl::expm1;
using anycl::log1p;

// The regularised incomplete beta function and its complement have three operands, of which at
// least one is an array. They take a kernel of their own.
Array betainc(const Operand& a, const Operand& b, const Operand& x);
Array betaincc(const Operand& a, const Operand& b, const Operand& x);

}  // namespace anycl::special
