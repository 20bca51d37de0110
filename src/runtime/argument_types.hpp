// Compares a kernel's arguments with the types of its parameters, where the driver reports those. A
// driver itself checks only sizes, so it would take the bits of a float for an int.
#pragma once

#include <string>

#include <anycl/kernel.hpp>

#include "runtime/numbers.hpp"

namespace anycl::runtime {

/// Converts a number to its parameter's type. The result may point into `storage`. Throws for a
/// floating-point number in place of an integer, and for a number out of range.
Argument converted(const Kernel& kernel, cl_uint index, const Argument& number,
                   NumberBytes& storage);

/// Warns if a pointer parameter would misread an array's elements. That is not an error, as a
/// kernel may mean to.
void check_elements(const Kernel& kernel, cl_uint index, NumberType element);

/// Gives that warning. By default it writes each message once to standard error. A language binding
/// may replace it.
extern void (*warn_of_argument)(const std::string& message);

}  // namespace anycl::runtime
