// Compares a kernel's arguments with the types of its parameters, where the driver tells those.
// A driver itself looks only at sizes, so it would take the bits of a float for an int.
#pragma once

#include <string>

#include <anycl/kernel.hpp>

#include "runtime/numbers.hpp"

namespace anycl::runtime {

/// A number as a value of its parameter's type, for which `room` may be needed.
/// Throws for a real in place of an integer, and for a number out of range.
Argument converted(const Kernel& kernel, cl_uint index, const Argument& number, NumberBytes& room);

/// Warns if a pointer would misread an array's elements. It is no error, as a kernel may mean it.
void check_elements(const Kernel& kernel, cl_uint index, NumberType element);

/// By default it writes each warning once to standard error. A language binding may replace it.
extern void (*warn_of_argument)(const std::string& message);

}  // namespace anycl::runtime
