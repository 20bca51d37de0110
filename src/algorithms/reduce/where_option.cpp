#include "algorithms/reduce/where_option.hpp"

#include <anycl/array/operations.hpp>

#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl::engine {

Array mask_for(const Array& array, const Array& where) {
    if (where.dtype() != DType::boolean)
        refuse(ErrorKind::type, "`where` holds booleans, but got ", where.dtype().name());
    return where.broadcast_to(array.shape());
}

Array masked(const Array& array, const std::optional<Array>& where, const Scalar& neutral) {
    if (!where) return array;
    return anycl::where(mask_for(array, *where), array, neutral.to(array.dtype()));
}

ReduceOptions without_nans(const Array& array, ReduceOptions options) {
    if (!array.dtype().is_inexact()) return options;
    // Only a NaN differs from itself.
    const Array is_number = equal(array, array);
    options.where = options.where ? is_number & mask_for(array, *options.where) : is_number;
    return options;
}

Scalar initial_as(const Scalar& initial, DType dtype) {
    const Kind kind = initial.dtype().kind();
    if (initial.is_weak() && kind == Kind::complex && dtype.kind() != Kind::complex &&
        dtype != DType::boolean) {
        refuse(ErrorKind::type, "`initial` is complex, but the result is ", dtype.name());
    }
    if (!initial.is_weak() || kind != Kind::real || !dtype.is_integer()) return initial.to(dtype);
    const Scalar whole = initial.as<double>() < 0 ? Scalar(initial.as<std::int64_t>())
                                                  : Scalar(initial.as<std::uint64_t>());
    return whole.to(dtype);
}

void refuse_where(std::string_view reduction, const ReduceOptions& options) {
    if (options.where) refuse(ErrorKind::type, reduction, " takes no `where`");
}

void refuse_initial(std::string_view reduction, const ReduceOptions& options) {
    if (options.initial) refuse(ErrorKind::type, reduction, " takes no `initial`");
}

}  // namespace anycl::engine
