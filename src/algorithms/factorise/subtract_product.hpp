// The update by which blocked factorisations do most of their work.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

enum class Conjugated { neither, left, right };

/// Multiplies stacks of matrices, never in TF32.
Array exact_product(const Array& left, const Array& right);

/// Does `target -= left @ right` for stacks with three axes, one count, one type and aligned
/// elements. They may be views of one array, but the target must share no element with the others.
void subtract_product(const Array& target, const Array& left, const Array& right,
                      Conjugated conjugated = Conjugated::neither);

}  // namespace anycl::engine
