// Follows a pointer outwards through the operators that are applied to it.
#pragma once

#include "layers/sanitize/source/declarations.hpp"
#include "layers/sanitize/source/tokens.hpp"

namespace anycl::layers::sanitize::opencl_c {

struct Operand {
    enum class Kind {
        /// Still an address in the same memory: `p + 1`, `&p[i]`, `(global int*)p`.
        pointer,
        /// A value in that memory: `p[i]`, `*(p + i)`, `p->x`.
        element,
        /// A member that may be an array, and so an address again.
        member,
        unknown,
    };

    Kind kind = Kind::pointer;
    Range range;
    bool is_cast = false;
    bool takes_address = false;
};

/// Returns the largest operand within `expression` that is made from the pointer at `position`.
Operand widen(const Tokens& tokens, const Outline& outline, Range expression, std::size_t position,
              const Type& type);

}  // namespace anycl::layers::sanitize::opencl_c
