// NumPy's rules for types, and how kernels spell and convert them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <anycl/array/array.hpp>

namespace anycl::engine {

using Kind = DType::Kind;

/// What promotion knows of an operand.
struct OperandType {
    OperandType() = default;
    OperandType(DType type, bool weak = false) : dtype(type), is_weak(weak) {}
    OperandType(const Operand& operand) : dtype(operand.dtype()), is_weak(operand.is_weak()) {}

    DType dtype;
    bool is_weak = false;
};

/// NumPy's result_type().
DType result_type(std::span<const OperandType> operands);
/// NumPy's "same_kind" rule, by which a result may be stored.
bool can_store(DType from, DType to);
/// The type of a sum: small integers widen to 64 bits.
DType accumulator_type(DType dtype);
/// The type in which a kernel computes: float32 for a float16.
DType compute_type(DType dtype);
/// The type that stands for all of its size where elements only move, so that they share kernels.
DType bits_of(DType dtype);

/// The multiple of bytes at which a kernel may load it.
std::int64_t alignment_of(DType dtype);
/// The type that a kernel loads and stores: "float2" for a complex64. A record gets a type of its
/// size, which declaration_of() defines.
std::string device_type(DType dtype);
std::string declaration_of(DType dtype);
/// An expression that converts `value` as NumPy's astype() does. `value` may be evaluated twice.
std::string converted(std::string_view value, DType from, DType to);

float to_float(Half half);
/// Rounds to the nearest, and a tie to the even.
Half to_half(double value);

}  // namespace anycl::engine
