#include "algorithms/fusion/term.hpp"

namespace anycl {
namespace {

using engine::Fold;
using engine::Node;

/// Nodes are visited and freed by recursion.
constexpr int longest_chain = 2000;

Term step(Node node, std::span<const Term> operands = {}) {
    for (const Term& operand : operands) {
        if (operand.node()->kind == Node::Kind::reduction) {
            engine::refuse(engine::Fault::type,
                           "a reduction must be the last step of a fused function; do the rest "
                           "outside it");
        }
        node.operands.push_back(operand.node());
        node.depth = std::max(node.depth, operand.node()->depth + 1);
    }
    if (node.depth > longest_chain)
        engine::refuse(engine::Fault::value, "a fused function has at most ", longest_chain,
                       " steps in a row");
    return Term(std::make_shared<const Node>(std::move(node)));
}

}  // namespace

Term engine::reduced(Fold fold, const Term& term, const Over& over) {
    return step({.kind = Node::Kind::reduction, .fold = fold, .over = over}, {&term, 1});
}

Term Term::argument(std::size_t position) {
    return step({.kind = Node::Kind::argument, .position = position});
}

Term Term::constant(const Scalar& number) {
    return step({.kind = Node::Kind::constant, .constant = number});
}

Term Term::astype(DType dtype) const {
    return step({.kind = Node::Kind::conversion, .dtype = dtype}, {this, 1});
}

Term evaluate(Operation operation, std::span<const Term> operands) {
    return step({.kind = Node::Kind::operation, .operation = operation}, operands);
}

Term where(const Term& condition, const Term& if_true, const Term& if_false) {
    return step({.kind = Node::Kind::choice}, std::array{condition, if_true, if_false});
}

Term sum(const Term& term, const Over& over) { return reduced(Fold::sum, term, over); }
Term prod(const Term& term, const Over& over) { return reduced(Fold::prod, term, over); }
Term min(const Term& term, const Over& over) { return reduced(Fold::min, term, over); }
Term max(const Term& term, const Over& over) { return reduced(Fold::max, term, over); }
Term argmin(const Term& term, const Over& over) { return reduced(Fold::argmin, term, over); }
Term argmax(const Term& term, const Over& over) { return reduced(Fold::argmax, term, over); }
Term any(const Term& term, const Over& over) { return reduced(Fold::any, term, over); }
Term all(const Term& term, const Over& over) { return reduced(Fold::all, term, over); }
Term mean(const Term& term, const Over& over) { return reduced(Fold::mean, term, over); }

}  // namespace anycl
