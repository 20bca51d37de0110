// Sorts along any axis, and by several keys.
#include <anycl/array/manipulation.hpp>
#include <anycl/array/sorting.hpp>
#include <anycl/array/statistics.hpp>

#include "algorithms/sort/order.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace engine {
namespace {

Array as_rows(const Array& array, std::int64_t axis) {
    require_order(array.dtype());
    return moveaxis(array, axis, -1);
}

Array from_rows(const Array& rows, std::int64_t axis) {
    return moveaxis(rows, -1, axis).contiguous();
}

/// Returns which parts of each complex number are NaN, which is its most significant sort key.
Array nan_classes(const Array& numbers) {
    const KernelSpec& spec =
        built_in_spec(CacheKey("nan class", numbers.dtype()), [&](KernelSpec& made) {
            made.read("z", numbers.dtype()).write("out", DType::uint8).name = "anycl_nan_classes";
            declare_order(made, numbers.dtype()).body("out = anycl_nan_class(z);");
        });
    Array classes(numbers.placement(), numbers.shape(), DType::uint8);
    launch_elementwise(spec, numbers.placement(), numbers.shape(), {numbers, classes});
    return classes;
}

/// Stably sorts the positions in `order` by `keys`. A null `order` stands for the original order.
Array reordered(const Array& order, const Array& keys) {
    if (keys.dtype().kind() == Kind::complex)
        return reordered(reordered(reordered(order, keys.imag()), keys.real()), nan_classes(keys));
    const Placement& placement = order.storage() ? order.placement() : keys.placement();
    Array result(placement, keys.shape(), DType::int64);
    sort_rows({.keys = order.storage() ? permuted(keys, order) : keys,
               .sorted_keys = scratch(placement, keys.size(), keys.dtype()).reshape(keys.shape()),
               .values = order,
               .sorted_values = result});
    return result;
}

}  // namespace
}  // namespace engine

Array sort(const Array& array, std::int64_t axis) {
    const Array rows = engine::as_rows(array, axis);
    if (array.dtype().kind() == DType::Kind::complex)
        return engine::from_rows(engine::permuted(rows, engine::reordered({}, rows)), axis);
    const Array sorted(array.placement(), rows.shape(), array.dtype());
    engine::sort_rows({rows, sorted});
    return engine::from_rows(sorted, axis);
}

Array sort_complex(const ArrayArg& array) {
    const DType dtype = array.dtype();
    Array sorted = sort(array);
    if (dtype.kind() == DType::Kind::complex) return sorted;
    if (dtype.is_integer() && dtype.size() <= 2) return sorted.astype(DType::complex64);
    return sorted.astype(
        engine::device_state_of(array.placement()).demote_if_unsupported(DType::complex128));
}

Array argsort(const Array& array, std::int64_t axis) {
    return lexsort({array.ndim() == 0 ? array.ravel() : array}, axis);
}

Array lexsort(const std::vector<Array>& keys, std::int64_t axis) {
    if (keys.empty()) engine::refuse(engine::ErrorKind::type, "lexsort needs at least one key");
    Array order;
    for (const Array& key : keys) {
        if (key.shape() != keys[0].shape()) {
            engine::refuse(engine::ErrorKind::value, "all keys need one shape, but there are ",
                           keys[0].shape().to_string(), " and ", key.shape().to_string());
        }
        order = engine::reordered(order, engine::as_rows(key, axis));
    }
    return engine::from_rows(order, axis);
}

}  // namespace anycl
