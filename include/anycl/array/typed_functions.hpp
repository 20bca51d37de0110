// The overloads that keep a typed array's element type through reductions, scans and sorts.
#pragma once

#include <vector>

#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/sorting.hpp>
#include <anycl/array/typed.hpp>

namespace anycl {

/// The ReduceOptions that leave a result's type as the compiler knows it. With any other option,
/// a reduction returns a plain Array.
struct ReduceAxes {
    std::optional<Axes> axes = {};
    bool keep_dims = false;
};

#define ANYCL_TYPED_REDUCTION(name, result)                                                     \
    template <typename Element>                                                                 \
        requires engine::HaveStaticTypes<ArrayOf<Element>>                                      \
    auto name(const ArrayOf<Element>& array, const ReduceAxes& options = {}) {                  \
        [[maybe_unused]] constexpr DType input = dtype_of<Element>;                             \
        return engine::as_typed<DType(result).code()>(name(                                     \
            static_cast<const Array&>(array), ReduceOptions{options.axes, options.keep_dims})); \
    }
ANYCL_TYPED_REDUCTION(sum, engine::accumulator_type(input))
ANYCL_TYPED_REDUCTION(prod, engine::accumulator_type(input))
ANYCL_TYPED_REDUCTION(min, input)
ANYCL_TYPED_REDUCTION(max, input)
ANYCL_TYPED_REDUCTION(argmin, DType::int64)
ANYCL_TYPED_REDUCTION(argmax, DType::int64)
ANYCL_TYPED_REDUCTION(any, DType::boolean)
ANYCL_TYPED_REDUCTION(all, DType::boolean)
ANYCL_TYPED_REDUCTION(mean, engine::mean_type(input))
ANYCL_TYPED_REDUCTION(var, engine::mean_type(input).part())
ANYCL_TYPED_REDUCTION(stddev, engine::mean_type(input).part())
#undef ANYCL_TYPED_REDUCTION

template <typename Element>
auto cumsum(const ArrayOf<Element>& array, std::optional<std::int64_t> axis = {}) {
    return engine::as_typed<engine::accumulator_type(dtype_of<Element>).code()>(
        cumsum(static_cast<const Array&>(array), axis));
}

template <typename Element>
auto cumprod(const ArrayOf<Element>& array, std::optional<std::int64_t> axis = {}) {
    return engine::as_typed<engine::accumulator_type(dtype_of<Element>).code()>(
        cumprod(static_cast<const Array&>(array), axis));
}

template <typename Element>
ArrayOf<Element> sort(const ArrayOf<Element>& array, std::int64_t axis = -1) {
    return sort(static_cast<const Array&>(array), axis);
}

template <typename Element>
ArrayOf<std::int64_t> argsort(const ArrayOf<Element>& array, std::int64_t axis = -1) {
    return argsort(static_cast<const Array&>(array), axis);
}

template <typename Left, typename Right>
    requires engine::HaveStaticTypes<ArrayOf<Left>, ArrayOf<Right>>
auto matmul(const ArrayOf<Left>& left, const ArrayOf<Right>& right) {
    return engine::as_typed<engine::static_common<ArrayOf<Left>, ArrayOf<Right>>()>(
        matmul(static_cast<const Array&>(left), static_cast<const Array&>(right)));
}
template <typename Left, typename Right>
    requires engine::HaveStaticTypes<ArrayOf<Left>, ArrayOf<Right>>
auto matmul(const ArrayOf<Left>& left, const ArrayOf<Right>& right, const MatmulOptions& options) {
    const Array product =
        matmul(static_cast<const Array&>(left), static_cast<const Array&>(right), options);
    return engine::as_typed<engine::static_common<ArrayOf<Left>, ArrayOf<Right>>()>(product);
}

// `std::vector{a + b, a - b}` holds typed arrays, so the functions of lists take that too.

template <typename Element>
ArrayOf<Element> concatenate(const std::vector<ArrayOf<Element>>& arrays, std::int64_t axis = 0) {
    return concatenate(std::vector<Array>(arrays.begin(), arrays.end()), axis);
}

template <typename Element>
ArrayOf<Element> stack(const std::vector<ArrayOf<Element>>& arrays, std::int64_t axis = 0) {
    return stack(std::vector<Array>(arrays.begin(), arrays.end()), axis);
}

template <typename Element>
ArrayOf<std::int64_t> lexsort(const std::vector<ArrayOf<Element>>& keys, std::int64_t axis = -1) {
    return lexsort(std::vector<Array>(keys.begin(), keys.end()), axis);
}

}  // namespace anycl
