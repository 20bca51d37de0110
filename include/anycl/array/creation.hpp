// New arrays.
#pragma once

#include <optional>
#include <ranges>

#include <anycl/array/array.hpp>

namespace anycl {

/// A copy of a vector, array or span, as one dimension.
template <std::ranges::contiguous_range Values>
Array to_device(const Placement& placement, const Values& values) {
    Array array(placement, std::ranges::ssize(values),
                dtype_of<std::ranges::range_value_t<Values>>);
    array.write(values);
    return array;
}

Array zeros(const Placement& placement, const Shape& shape, DType dtype, Order order = Order::c);
Array ones(const Placement& placement, const Shape& shape, DType dtype, Order order = Order::c);
Array full(const Placement& placement, const Shape& shape, const Scalar& value, DType dtype,
           Order order = Order::c);

/// From `start` in steps, up to but without `stop`. By default int64 or float64, as they are.
Array arange(const Placement& placement, const Scalar& start, const Scalar& stop,
             const Scalar& step = 1, std::optional<DType> dtype = {});
/// `count` evenly spaced numbers, by default float64.
Array linspace(const Placement& placement, double start, double stop, std::int64_t count,
               bool with_stop = true, std::optional<DType> dtype = {});

}  // namespace anycl
