#include "algorithms/random/draw_parameter.hpp"

#include <functional>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "array/errors.hpp"

namespace anycl::engine {
namespace {

/// Integers stay integers, so that they do not make an array of counts inexact.
template <typename Compute>
DrawParameter combine_parameters(Operation operation, const Operand& left, const Operand& right,
                                 const Compute& compute) {
    if (left.array() || right.array()) return evaluate(operation, std::array{left, right});
    if (left.dtype().is_integer() && right.dtype().is_integer() && operation != Operation::divide)
        return compute(left.scalar().as<std::int64_t>(), right.scalar().as<std::int64_t>());
    return compute(left.scalar().as<double>(), right.scalar().as<double>());
}

}  // namespace

DrawParameter operator+(const DrawParameter& left, const DrawParameter& right) {
    return combine_parameters(Operation::add, left, right, std::plus());
}

DrawParameter operator-(const DrawParameter& left, const DrawParameter& right) {
    return combine_parameters(Operation::subtract, left, right, std::minus());
}

DrawParameter operator*(const DrawParameter& left, const DrawParameter& right) {
    return combine_parameters(Operation::multiply, left, right, std::multiplies());
}

DrawParameter operator/(const DrawParameter& left, const DrawParameter& right) {
    return combine_parameters(Operation::divide, left, right, std::divides());
}

DrawParameter DrawParameter::square_root() const {
    if (array_) return sqrt(*array_);
    return std::sqrt(number_.as<double>());
}

void ParameterRange::check(std::string_view name, const DrawParameter& parameter) const {
    const auto check_value = [&](double value) {
        const bool is_inside = (excludes_low ? value > low : value >= low) &&
                               (excludes_high ? value < high : value <= high);
        if (!is_inside && !(allows_nan && std::isnan(value))) refuse(error, name, " must ", rule);
    };
    if (const auto number = parameter.number()) {
        check_value(*number);
        return;
    }
    Array values = parameter.array();
    if (values.size() == 0) return;
    // A NaN would hide the extremes of the other values.
    if (allows_nan && values.dtype().is_inexact()) values = where(isnan(values), 1, values);
    // Both extremes are asked for before either is read, so that one kernel finds them.
    std::vector<Array> extremes{min(values)};
    if (high < HUGE_VAL || excludes_high) extremes.push_back(max(values));
    values = {};
    for (const Array& extreme : extremes) check_value(extreme.item().as<double>());
}

}  // namespace anycl::engine
