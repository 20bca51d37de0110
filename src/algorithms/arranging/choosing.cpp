// select() and choose(). Separate choices make a chain of where(), which fuses into one kernel.
#include <anycl/array/choosing.hpp>
#include <anycl/array/creation_like.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/indexing/take.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the last of `choices` in the shape, type and order of the result, to start the chain.
Array last_choice(const std::vector<Array>& selectors, const std::vector<Operand>& choices) {
    std::vector<Operand> operands(selectors.begin(), selectors.end());
    operands.insert(operands.end(), choices.begin(), choices.end());
    const Placement& placement = placement_of(operands);
    const Shape shape = shape_of(operands);
    const DType dtype = device_state_of(placement).demote_if_unsupported(
        result_type(std::vector<OperandType>(choices.begin(), choices.end())));
    if (const Array* array = choices.back().array())
        return array->with_placement(placement).broadcast_to(shape).astype(dtype, Order::c);
    return full_like(selectors[0].with_placement(placement), choices.back().scalar(),
                     {dtype, Order::c, shape});
}

/// Returns the numbers as `mode` maps them onto so many choices.
Array numbers_of_choices(const Array& numbers, std::int64_t count, IndexMode mode) {
    if (count == 0) refuse(ErrorKind::value, "there must be at least one choice");
    if (!can_store(numbers.dtype(), DType::int64)) {
        refuse(ErrorKind::type, "the numbers of the choices must be integers, but got ",
               numbers.dtype().name());
    }
    Array mapped = apply_index_mode(numbers, count, mode);
    if (mode == IndexMode::raise && any((mapped < 0) | (mapped >= count)).item().as<bool>())
        refuse(ErrorKind::value, "a number is out of bounds for ", text::counted(count, "choice"));
    return mapped;
}

}  // namespace

Array select(const ArrayListArg& conditions, const std::vector<Operand>& choices,
             const Operand& otherwise) {
    if (conditions.empty() || conditions.size() != choices.size()) {
        refuse(ErrorKind::value,
               "select needs at least one condition and a choice for each, but got ",
               text::counted(conditions.size(), "condition"), " and ",
               text::counted(choices.size(), "choice"));
    }
    for (const Array& condition : conditions) {
        if (condition.dtype() == DType::boolean) continue;
        refuse(ErrorKind::type, "a condition holds booleans, but got ", condition.dtype().name());
    }
    std::vector<Operand> all_choices = choices;
    all_choices.push_back(otherwise);
    Array result = last_choice(conditions, all_choices);
    for (std::size_t i = choices.size(); i-- > 0;)
        result = where(Operand(conditions[i]), choices[i], Operand(result));
    return result;
}

Array choose(const ArrayArg& numbers, const std::vector<Operand>& choices, IndexMode mode) {
    const Array chosen = numbers_of_choices(numbers, std::ssize(choices), mode);
    Array result = last_choice({chosen}, choices);
    for (std::size_t i = 0; i + 1 < choices.size(); ++i) {
        const Array is_chosen = chosen == i;
        result = where(Operand(is_chosen), choices[i], Operand(result));
    }
    return result;
}

Array choose(const ArrayArg& numbers, const Array& choices, IndexMode mode) {
    if (choices.ndim() == 0) refuse(ErrorKind::type, "a 0-d array is not a sequence of choices");
    const Array chosen = numbers_of_choices(numbers, choices.shape()[0], mode);
    return gather_in_bounds(choices.slice(0), chosen, choices.strides()[0]);
}

}  // namespace anycl
