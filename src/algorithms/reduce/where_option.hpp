// The options `where` and `initial` of a reduction, and leaving NaNs out by means of `where`.
#pragma once

#include <string_view>

#include <anycl/array/reductions.hpp>

namespace anycl::engine {

/// Returns the mask `where` in the array's shape. It must be boolean, and must not be larger.
Array mask_for(const Array& array, const Array& where);
/// Returns the array with `neutral` in place of each element that `where` leaves out.
Array masked(const Array& array, const std::optional<Array>& where, const Scalar& neutral);
/// Returns the options with a mask that also leaves out the array's NaNs.
ReduceOptions without_nans(const Array& array, ReduceOptions options);

/// Converts `initial` as NumPy does, which refuses a plain number that the type cannot hold.
Scalar initial_as(const Scalar& initial, DType dtype);

// These throw if a reduction that cannot honour the option has got it.
void refuse_where(std::string_view reduction, const ReduceOptions& options);
void refuse_initial(std::string_view reduction, const ReduceOptions& options);

}  // namespace anycl::engine
