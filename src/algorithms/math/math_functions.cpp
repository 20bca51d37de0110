#include <cmath>
#include <limits>
#include <numbers>

#include <anycl/array/creation.hpp>
#include <anycl/array/math_functions.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/expression/evaluation.hpp"

namespace anycl {
namespace {

using namespace engine;

constexpr double infinity = std::numeric_limits<double>::infinity();

Array is_infinity(const Array& array, double signed_infinity) {
    if (array.dtype().kind() == Kind::complex)
        refuse(ErrorKind::type, "a complex infinity has no sign");
    return array.dtype().is_inexact() ? array == signed_infinity : isinf(array);
}

double largest_finite(DType real) {
    if (real == DType::float16) return 65504;
    return real == DType::float32 ? std::numeric_limits<float>::max()
                                  : std::numeric_limits<double>::max();
}

void store_finite(const Array& out, const Array& reals, const FiniteValues& values) {
    const DType dtype = reals.dtype();
    const double largest = largest_finite(dtype);
    const std::array<Operand, 6> operands{reals,     values.nan,
                                          infinity,  values.posinf.value_or(largest),
                                          -infinity, values.neginf.value_or(-largest)};
    require_broadcast(shape_of(operands), out.shape());
    ExprGraph graph(operands, device_state_of(out.placement()));
    const auto replacement = [&](std::size_t position) {
        if (!can_store(operands[position].dtype(), dtype)) {
            refuse(ErrorKind::type, "cannot put a ", operands[position].dtype().name(),
                   " value in place of a ", dtype.name());
        }
        return graph.astype(graph.operand(position), dtype);
    };
    const auto given = graph.operand(0);
    const auto is_nan = graph.apply(Operation::isnan, {given});
    auto result = graph.where(is_nan, replacement(1), given);
    for (const std::size_t position : {2, 4}) {
        const auto is_hit = graph.apply(Operation::equal, {given, graph.operand(position)});
        result = graph.where(is_hit, replacement(position + 1), result);
    }
    evaluate_into(out, graph, result, out.placement());
}

/// Returns an array operand, or a scalar as a 0-d array.
Array on_device(const Operand& operand, const Placement& placement) {
    if (operand.array()) return *operand.array();
    const DType dtype = device_state_of(placement).demote_if_unsupported(operand.dtype());
    return full(placement, {}, operand.scalar(), dtype);
}

/// Compares with a plain number. What follows from plain numbers alone is worked out on the host,
/// so that it stays weak and takes the array's precision.
Array is_near_number(const Array& actual, const Scalar& number, const Closeness& closeness) {
    const auto& [rtol, atol, equal_nan] = closeness;
    const auto value = number.as<std::complex<double>>();
    const Scalar expected = number.dtype().is_inexact() ? number : Scalar(value.real());
    const Placement& placement = actual.placement();
    const Array distance = abs(actual - expected);
    Array close;
    if (!rtol.is_weak()) {
        close = distance <= atol + on_device(rtol, placement) * std::abs(value);
    } else if (const double relative = rtol.scalar().as<double>() * std::abs(value);
               atol.is_weak()) {
        close = distance <= atol.scalar().as<double>() + relative;
    } else {
        close = distance <= on_device(atol, placement) + relative;
    }
    if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) close.assign(false);
    close |= actual == expected;
    if (equal_nan && (std::isnan(value.real()) || std::isnan(value.imag()))) close |= isnan(actual);
    return close;
}

}  // namespace

Array round(const ArrayArg& array, int decimals) {
    const DType dtype = array.dtype();
    if (dtype == DType::boolean && decimals != 0) {
        refuse(ErrorKind::type,
               "booleans cannot be rounded to decimals; convert them with astype()");
    }
    if (dtype.is_integer() && decimals >= 0) return array.copy();
    if (decimals == 0) return rint(array);
    if (dtype.kind() == Kind::complex) {
        Array result = allocate_result(std::array{Operand(array)}, dtype);
        result.real().assign(round(array.real(), decimals));
        result.imag().assign(round(array.imag(), decimals));
        return result;
    }
    const double scale = std::pow(10.0, std::fabs(decimals));
    return cast_if_needed(decimals > 0 ? rint(array * scale) / scale : rint(array / scale) * scale,
                          dtype);
}

Array angle(const ArrayArg& array) {
    if (array.dtype().kind() != Kind::complex) return arctan2(0, array);
    return arctan2(array.imag(), array.real());
}

Array sinc(const ArrayArg& array) {
    const Array radians = array * std::numbers::pi;
    return where(radians == 0, 1, sin(radians) / radians);
}

Array isposinf(const ArrayArg& array) { return is_infinity(array, infinity); }
Array isneginf(const ArrayArg& array) { return is_infinity(array, -infinity); }
Array iscomplex(const ArrayArg& array) { return array.imag() != 0; }
Array isreal(const ArrayArg& array) { return array.imag() == 0; }

Array nan_to_num(const ArrayArg& array, const FiniteValues& values) {
    if (!array.dtype().is_inexact()) return array.copy();
    Array result = allocate_result(std::array{Operand(array)}, array.dtype());
    store_finite(result.real(), array.real(), values);
    if (array.dtype().kind() == Kind::complex) store_finite(result.imag(), array.imag(), values);
    return result;
}

Array isclose(const Operand& actual, const Operand& expected, const Closeness& closeness) {
    const auto& [rtol, atol, equal_nan] = closeness;
    const Placement placement = placement_of(std::array{actual, expected, rtol, atol});
    if (expected.is_weak())
        return is_near_number(on_device(actual, placement), expected.scalar(), closeness);

    // The difference of integers could wrap.
    Array target = on_device(expected, placement);
    if (!target.dtype().is_inexact()) target = target * 1.0;
    const Array is_near = abs(actual - target) <= atol + rtol * abs(target);
    Array close = (is_near & isfinite(target)) | (actual == target);
    if (equal_nan) close |= isnan(on_device(actual, placement)) & isnan(target);
    return close;
}

bool allclose(const Operand& actual, const Operand& expected, const Closeness& closeness) {
    return all(isclose(actual, expected, closeness)).item().as<bool>();
}

bool array_equal(const ArrayArg& first, const Array& second, bool equal_nan) {
    if (first.shape() != second.shape()) return false;
    const Array is_equal = first == second;
    if (equal_nan) is_equal |= isnan(first) & isnan(second);
    return all(is_equal).item().as<bool>();
}

}  // namespace anycl
