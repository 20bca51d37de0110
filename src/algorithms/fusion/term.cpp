#include "algorithms/fusion/term.hpp"

namespace anycl {
namespace {

using engine::Node;
using engine::ReduceOp;

/// Nodes are visited and freed by recursion.
constexpr int longest_chain = 2000;

Expr step(Node node, std::span<const Expr> operands = {}) {
    for (const Expr& operand : operands) {
        if (operand.node()->kind == Node::Kind::reduction) {
            engine::refuse(engine::ErrorKind::type,
                           "a reduction must be the last step of a fused function; do the rest "
                           "outside it");
        }
        node.operands.push_back(operand.node());
        node.depth = std::max(node.depth, operand.node()->depth + 1);
    }
    if (node.depth > longest_chain)
        engine::refuse(engine::ErrorKind::value, "a fused function has at most ", longest_chain,
                       " steps in a row");
    return Expr(std::make_shared<const Node>(std::move(node)));
}

}  // namespace

Expr engine::reduced(ReduceOp fold, const Expr& expr, const ReduceOptions& options) {
    return step({.kind = Node::Kind::reduction, .fold = fold, .options = options}, {&expr, 1});
}

Expr Expr::argument(std::size_t position) {
    return step({.kind = Node::Kind::argument, .position = position});
}

Expr Expr::constant(const Scalar& number) {
    return step({.kind = Node::Kind::constant, .constant = number});
}

Expr Expr::astype(DType dtype) const {
    return step({.kind = Node::Kind::conversion, .dtype = dtype}, {this, 1});
}

Expr evaluate(Operation operation, std::span<const Expr> operands) {
    return step({.kind = Node::Kind::operation, .operation = operation}, operands);
}

Expr where(const Expr& condition, const Expr& if_true, const Expr& if_false) {
    return step({.kind = Node::Kind::choice}, std::array{condition, if_true, if_false});
}

Expr sum(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::sum, expr, options);
}
Expr prod(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::prod, expr, options);
}
Expr min(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::min, expr, options);
}
Expr max(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::max, expr, options);
}
Expr argmin(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::argmin, expr, options);
}
Expr argmax(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::argmax, expr, options);
}
Expr any(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::any, expr, options);
}
Expr all(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::all, expr, options);
}
Expr mean(const Expr& expr, const ReduceOptions& options) {
    return reduced(ReduceOp::mean, expr, options);
}

}  // namespace anycl
