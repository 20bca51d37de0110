// The host code for range_fold.cl, which reduceat() and at() share.
#pragma once

#include <initializer_list>

#include "algorithms/ufunc/fold.hpp"

namespace anycl::engine {

/// Lets each element of an elementwise kernel fold a range along the first axis of an array. The
/// kernel's shape has the array's other axes too.
class RangeFold {
public:
    /// With `reorders`, the step's operation must be associative, and its loop's result of the
    /// operands' type. No range will have more terms than `longest`. `terms` is not empty.
    RangeFold(const FoldStep& step, bool reorders, const Array& terms, std::int64_t longest);

    /// Returns the type of a total in the kernel, which may be more precise than the step's.
    DType total_type() const { return step_.total; }
    CacheKey key(const char* family) const;
    std::string kernel_name(std::string_view method) const { return step_.kernel_name(method); }

    /// Adds the first parameters, and the statements that make `line`, followed by `body`. That may
    /// call `anycl_fold_range(total, &line, first, end)`, with a total of the type `anycl_folded`.
    void add_to(KernelSpec& spec, std::string_view body) const;
    /// `others` are the arguments for the spec's further parameters.
    void launch(const KernelSpec& spec, const Shape& shape,
                std::initializer_list<KernelArg> others) const;

private:
    FoldStep step_;
    bool has_tree_;
    Array terms_;
    Array nodes_;
};

}  // namespace anycl::engine
