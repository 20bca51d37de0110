// New arrays that take their placement, shape, type and layout from a prototype.
#pragma once

#include <optional>

#include <anycl/array/array_arg.hpp>

namespace anycl {

/// What is set here replaces the prototype's, as in `zeros_like(a, {.dtype = DType::int32})`.
struct LikeOptions {
    std::optional<DType> dtype = {};
    std::optional<Order> order = {};
    std::optional<Shape> shape = {};
};

/// Returns an array whose elements are undefined.
Array empty_like(const ArrayArg& prototype, const LikeOptions& options = {});
Array full_like(const ArrayArg& prototype, const Scalar& value, const LikeOptions& options = {});
Array zeros_like(const ArrayArg& prototype, const LikeOptions& options = {});
Array ones_like(const ArrayArg& prototype, const LikeOptions& options = {});

}  // namespace anycl
