// The built-in reductions, as steps that fuse() can put after a expression of its own.
#pragma once

#include <anycl/array/reductions.hpp>

#include "algorithms/reduce/reduce.hpp"
#include "array/codegen/expr_emitter.hpp"

namespace anycl::engine {

enum class ReduceOp { sum, prod, min, max, argmin, argmax, any, all, mean };

ReduceOp reduce_op_named(std::string_view name);

/// A fold of values of one type, with the types that NumPy gives it.
class TypedReduction {
public:
    TypedReduction(ReduceOp fold, DType input, std::optional<DType> wanted,
                   const DeviceState& device_state);

    DType result() const { return result_; }
    /// With the type of the input, it tells kernel specs apart.
    void append_to(CacheKey& key) const { key.append(fold_, total_, result_); }

    /// Ends a kernel spec whose `expression` has computed `value`. It adds the parameters of run().
    void describe(KernelSpec& spec, ExprEmitter& emitter, const ExprEmitter::Value& value) const;
    /// `inputs` are the expression's. A mean divides by the count less `ddof`.
    Array run(const KernelSpec& spec, std::span<const Operand> inputs, const ReduceOptions& options,
              double ddof = 0) const;

private:
    bool finds_position() const { return fold_ == ReduceOp::argmin || fold_ == ReduceOp::argmax; }
    bool chooses() const {
        return finds_position() || fold_ == ReduceOp::min || fold_ == ReduceOp::max;
    }
    Reduction choice_of_position(KernelSpec& spec, ExprEmitter& emitter,
                                 const std::string& value) const;
    std::string neutral() const;

    ReduceOp fold_;
    /// The type of the partial results.
    DType total_;
    DType result_;
};

}  // namespace anycl::engine
