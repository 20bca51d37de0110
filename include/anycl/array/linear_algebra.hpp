// Products of matrices and vectors.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl {

/// NumPy's matmul(). The last two axes hold the matrices, and the others broadcast. An operand of
/// one dimension is a row on the left and a column on the right, and the result lacks that axis.
/// Integers wrap, booleans give the "or" of "and"s, and float16 is summed in float32.
Array matmul(const Array& left, const Array& right);

}  // namespace anycl
