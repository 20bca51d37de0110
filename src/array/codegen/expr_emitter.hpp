// From the table of operations to a kernel's code.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <anycl/array/operations.hpp>

#include "array/codegen/kernel_spec.hpp"
#include "array/types.hpp"

namespace anycl::engine {

struct OperationInfo {
    enum class Result { same, truth, part, int32 };

    std::string_view name;
    std::size_t operands;
    Result result;
    /// For booleans, integers, reals and complex numbers.
    std::string_view expressions[4];
};
std::span<const OperationInfo> operations();
inline const OperationInfo& facts_of(Operation operation) {
    return operations()[static_cast<std::size_t>(operation)];
}

/// The types in which an operation runs, as NumPy chooses them.
struct Loop {
    DType operand;
    DType result;
    /// An int64 is compared with a uint64. Each keeps its own type, as no other holds both.
    bool has_mixed_signs = false;
};
Loop loop_for(Operation operation, std::span<const OperandType> operands,
              const DeviceState& device_state);

/// A number as a loop takes it. A weak integer that is compared need not fit the array's type.
OperandType typed_for(Operation operation, const Scalar& scalar,
                      std::span<const OperandType> operands);

/// For a power with this exponent: as in NumPy, a faster and more exact operation if there is one.
Operation power_by(const Scalar& exponent, const Loop& loop);

/// Writes straight-line code for a kernel spec.
class ExprEmitter {
public:
    /// A variable, of device_type(dtype).
    struct Value {
        std::string name;
        DType dtype;
    };

    explicit ExprEmitter(KernelSpec& spec) : spec_(spec) {}

    /// Adds a parameter: an array's element, or a number from the host.
    Value input(DType dtype, bool is_array);
    Value convert(const Value& value, DType dtype);
    Value apply(Operation operation, const Loop& loop, std::span<const Value> operands);
    Value select(const Value& condition, const Value& if_true, const Value& if_false, DType dtype);
    /// Adds an array's element as a parameter, and assigns it.
    void output(const Value& value, DType dtype);

    /// Declares the operation for operands of computed(`dtype`), and gives the function's name.
    std::string function(Operation operation, DType dtype);
    const std::string& statements() const { return statements_; }

private:
    Value define(DType dtype, std::string_view expression);

    KernelSpec& spec_;
    std::string statements_;
    int variables_ = 0;
};

}  // namespace anycl::engine
