// The built-in reductions, as steps that fuse() can put after a formula of its own.
#pragma once

#include <anycl/array/reductions.hpp>

#include "algorithms/reduce/reduce.hpp"
#include "array/codegen/expr_emitter.hpp"

namespace anycl::engine {

enum class Fold { sum, prod, min, max, argmin, argmax, any, all, mean };

Fold fold_named(std::string_view name);

/// A fold of values of one type, with the types that NumPy gives it.
class Folding {
public:
    Folding(Fold fold, DType input, std::optional<DType> wanted, const Site& site);

    DType result() const { return result_; }
    /// With the type of the input, it tells recipes apart.
    std::uint64_t key() const { return key_of("fold", fold_, total_, result_); }

    /// Ends a recipe whose `formula` has computed `value`. It adds the parameters of run().
    void describe(Recipe& recipe, Formula& formula, const Formula::Value& value) const;
    /// `inputs` are the formula's. A mean divides by the count less `ddof`.
    Array run(const Recipe& recipe, std::span<const Operand> inputs, const Over& over,
              double ddof = 0) const;

private:
    bool finds_position() const { return fold_ == Fold::argmin || fold_ == Fold::argmax; }
    bool chooses() const { return finds_position() || fold_ == Fold::min || fold_ == Fold::max; }
    Reduction choice_of_position(Recipe& recipe, Formula& formula, const std::string& value) const;
    std::string neutral() const;

    Fold fold_;
    /// The type of the partial results.
    DType total_;
    DType result_;
};

}  // namespace anycl::engine
