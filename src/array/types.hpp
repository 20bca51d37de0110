// The rules for types that promotion.hpp leaves to run time, and how kernels spell and cast types.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <anycl/array/array.hpp>
#include <anycl/array/promotion.hpp>

namespace anycl::engine {

using Kind = DType::Kind;

/// NumPy's result_type(). A record promotes only with itself.
DType result_type(std::span<const OperandType> operands);
/// NumPy's "same_kind" casting rule, which decides whether a result may be stored in an array.
bool can_store(DType from, DType to);
/// Refuses a cast from or to a record of another type.
void require_conversion(DType from, DType to);
/// Returns the type in which a kernel computes, which is float32 for a float16.
DType compute_type(DType dtype);
/// Returns one type for all of this size, so that kernels which only move elements are shared.
DType bits_of(DType dtype);

/// Returns the multiple of bytes at which a kernel may load the type.
std::int64_t alignment_of(DType dtype);
/// Returns the OpenCL C type that a kernel loads and stores, such as "float2" for a complex64.
/// A record gets a struct of its size, which declaration_of() defines.
std::string device_type(DType dtype);
std::string declaration_of(DType dtype);
/// Returns an OpenCL C expression that casts as NumPy's astype() does. It may evaluate `value`
/// twice.
std::string converted(std::string_view value, DType from, DType to);

/// Returns the array itself if it has this type, and otherwise a copy that does.
inline Array cast_if_needed(const Array& array, DType dtype) {
    return array.dtype() == dtype ? array : array.astype(dtype);
}

/// Returns the conjugates of a complex array, and any other array itself.
Array conjugate_if_complex(const Array& array);

/// Unlike a comparison of values, this tells 0.0 from -0.0, and finds a NaN equal to itself.
bool have_same_bits(const Scalar& first, const Scalar& second);

float to_float(Half half);
/// Rounds to the nearest, and a tie to the even.
Half to_half(double value);

}  // namespace anycl::engine
