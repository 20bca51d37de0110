#pragma once

#include <initializer_list>
#include <span>

#include "array/codegen/strided_indexer.hpp"
#include "array/types.hpp"

namespace anycl::engine {

/// Runs the recipe's body for each element of `shape`, to which the walked arrays broadcast.
/// A written array must not overlap another, unless they coincide. The body's `i` counts in the
/// memory order of the last full-sized array. Null if there are no elements.
std::shared_ptr<const Command> for_each(const Recipe& recipe, const Home& home, const Shape& shape,
                                        std::span<const Binding> bindings,
                                        std::span<const Event> after = {});
inline void for_each(const Recipe& recipe, const Home& home, const Shape& shape,
                     std::initializer_list<Binding> bindings) {
    for_each(recipe, home, shape, std::span(bindings.begin(), bindings.size()));
}

/// That of the first array that has a queue.
const Home& home_of(std::span<const Operand> operands);
/// The shape that all the arrays broadcast to.
Shape shape_of(std::span<const Operand> operands);
/// For a result of the operands: laid out like the first of them that has its size.
Array result_for(std::span<const Operand> operands, DType dtype);
/// Refuses a value that does not broadcast to the target.
void require_broadcast(const Shape& value, const Shape& target);
/// The same, but as NumPy does it first drops leading dimensions of one element.
Array fitted_to(Array value, const Shape& target);
/// `input`, or a copy if writing `out` element by element could change it before it is read.
Array apart_from(const Array& out, const Array& input);

}  // namespace anycl::engine
