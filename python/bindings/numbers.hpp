// Python's numbers as values of OpenCL C's types.
#pragma once

#include <string_view>

#include "objects.hpp"
#include "runtime/numbers.hpp"

namespace anycl::python {

using runtime::Fit;
using runtime::NumberBytes;
using runtime::NumberType;

/// Returns the kind of the elements for a format string of the buffer protocol.
NumberType::Kind kind_of_format(std::string_view format);

/// Does what runtime::pack() does, for any object that has __index__() or __float__().
Fit pack(nb::handle number, NumberType type, NumberBytes& bytes);

}  // namespace anycl::python
