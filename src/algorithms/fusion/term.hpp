#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <anycl/array/fuse.hpp>

#include "algorithms/reduce/reductions.hpp"

namespace anycl::engine {

/// One step of a traced function. It knows no types, so one trace serves all.
struct Node {
    enum class Kind { argument, constant, operation, conversion, choice, reduction };

    Kind kind;
    std::vector<std::shared_ptr<const Node>> operands = {};
    /// Each of these serves one kind.
    std::size_t position = 0;
    Scalar constant = {};
    Operation operation = {};
    DType dtype = {};
    ReduceOp fold = {};
    ReduceOptions options = {};
    /// The longest chain of steps that ends here.
    int depth = 0;
};

/// The function for one set of argument types.
struct Specialisation {
    /// A parameter of the kernel spec: an argument or a constant, and for a number the type it
    /// gets.
    struct Input {
        const Node* node;
        DType dtype;
    };

    KernelSpec spec;
    std::vector<Input> inputs;
    std::vector<DType> results;
    std::optional<TypedReduction> folding;
};

Expr reduced(ReduceOp fold, const Expr& expr, const ReduceOptions& options);

}  // namespace anycl::engine
