#pragma once

#include <memory>
#include <vector>

#include <anycl/array/fuse.hpp>

#include "algorithms/reductions.hpp"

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
    Fold fold = {};
    Over over = {};
    /// The longest chain of steps that ends here.
    int depth = 0;
};

Term reduced(Fold fold, const Term& term, const Over& over);

}  // namespace anycl::engine
