// What the ufuncs' methods share. Each *folds* terms into a total: `total = operation(total,
// term)`.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/reduce/reduce_op.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// Returns the type in which `method` folds an array of `input`, by NumPy's rules. It throws unless
/// the operation is binary, and gives a result of its operands' type.
DType fold_type(std::string_view method, Operation operation, const Array& input,
                std::optional<DType> wanted);

/// One step of a fold. The total and the term are cast to the loop's type, and its result back to
/// the total's. A unary operation ignores the term.
struct FoldStep {
    /// Returns the step of a fold that computes in the type of its total.
    static FoldStep in_type(Operation operation, DType total, DType term) {
        return {operation, total, term, {total, total}};
    }

    CacheKey key(const char* family) const {
        return CacheKey(family, operation, total, term, loop.operand, loop.has_mixed_signs);
    }
    /// Returns the name of a kernel for the ufunc's `method`, such as anycl_add_reduceat.
    std::string kernel_name(std::string_view method) const;
    /// Declares the step as the function `name`, of a total and a term.
    void declare(KernelSpec& spec, std::string_view name) const;
    /// Returns the loop iterations that so many steps may take, as some devices limit those.
    std::int64_t iterations_of(std::int64_t steps) const;

    Operation operation;
    DType total;
    DType term;
    Loop loop;
};

/// A kernel whose elements each loop over a whole axis has this cost, so that a CPU shares out even
/// a few of them.
inline constexpr std::int64_t cost_of_long_fold = 1 << 16;

/// Throws if the device would silently cut short an elementwise kernel whose elements each take so
/// many steps.
void require_fold_length(const Placement& placement, const FoldStep& step, std::int64_t steps);

/// Returns OpenCL C for the element that lies `offset` bytes after a `global char*`.
std::string element_at(std::string_view address, std::string_view offset, DType dtype);

}  // namespace anycl::engine
