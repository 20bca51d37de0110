// The typed expression behind every elementwise kernel.
//
// An eager operation such as `x + y` builds a graph of one operation, and fuse() one of many. Both
// get their types, their errors and their kernels from here, so they cannot disagree.
//
// A graph is a list of nodes in which operands come before their users, as in SSA form. Equal
// nodes are made once. Shapes, strides and the values of scalars are not part of its structure, so
// one kernel spec serves all graphs of one structure.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "array/cache_key.hpp"
#include "array/device/state.hpp"
#include "array/small_vector.hpp"
#include "array/types.hpp"

namespace anycl::engine {

/// A node's position in its graph.
using NodeId = std::uint32_t;
inline constexpr NodeId no_node = ~NodeId{0};

/// One kernel reduces at most so many nodes of a graph.
inline constexpr std::size_t max_reduce_outputs = 4;

struct Node {
    enum class Kind : std::uint8_t {
        /// An element of an input array.
        array,
        /// A scalar input, which the host converts and passes as a kernel argument.
        scalar,
        cast,
        /// A row of operations.def. Its operands have been cast to the types of its loop.
        operation,
        /// `operands[0] ? operands[1] : operands[2]`
        select,
    };

    friend bool operator==(const Node&, const Node&) = default;
    /// Packs the kind, the operation and the type's code into one word of a key or a hash.
    std::uint32_t tags() const {
        return static_cast<std::uint32_t>(dtype.code() << 16 | static_cast<int>(operation) << 8 |
                                          static_cast<int>(kind));
    }

    Kind kind;
    DType dtype;
    std::array<NodeId, 3> operands = {no_node, no_node, no_node};
    Operation operation = {};
};

/// Appends a graph's structure to a key: the nodes' kinds, types and edges.
void append_to(CacheKey& key, std::span<const Node> nodes);

/// One input of a graph's kernel.
struct GraphInput {
    /// The position among the operands that the graph was made for.
    std::size_t position;
    /// The type in which the kernel takes it.
    DType dtype;
    NodeId node;
};

/// A question that the graph has asked of a scalar operand's value, such as whether it fits a type.
/// Other operands of the same types give the same graph if each guard holds for them.
struct ValueGuard {
    using Test = int (*)(const Scalar& scalar, DType dtype);

    bool holds_for(std::span<const Operand> operands) const {
        return test(operands[position].scalar(), dtype) == outcome;
    }

    std::size_t position;
    Test test;
    DType dtype;
    int outcome;
};

/// Throws unless the operation takes so many operands.
void require_operand_count(Operation operation, std::size_t count);

class ExprGraph {
public:
    /// An operand or a result. A scalar operand has no node until it is used, as its user decides
    /// the type to which the host converts it.
    struct Value {
        OperandType type;
        NodeId node = no_node;
        /// For a scalar without a node, this is its position among the operands.
        std::uint32_t position = 0;
    };

    /// `operands` are the arrays and scalars that the expression may read. They must outlive it.
    ExprGraph(std::span<const Operand> operands, const DeviceState& device_state)
        : operands_(operands), device_state_(device_state) {}

    // These add nodes by NumPy's rules, and throw ArrayError for types that do not fit.

    Value operand(std::size_t position);
    Value apply(Operation operation, std::span<const Value> operands);
    Value apply(Operation operation, std::initializer_list<Value> operands) {
        return apply(operation, std::span(operands.begin(), operands.size()));
    }
    Value where(const Value& condition, const Value& if_true, const Value& if_false);
    /// A bound that is absent clips nothing.
    Value clip(const Value& values, const std::optional<Value>& lowest,
               const std::optional<Value>& highest);
    Value astype(const Value& value, DType dtype);

    /// Returns the node that holds the value in this type.
    NodeId node_as(const Value& value, DType dtype);
    /// Returns the node that holds the value in its own type.
    NodeId node_of(const Value& value);

    std::span<const Operand> operands() const { return operands_; }
    const DeviceState& device_state() const { return device_state_; }
    std::span<const Node> nodes() const { return nodes_; }
    /// Returns the inputs in the order of their nodes, which is that of the kernel's parameters.
    std::span<const GraphInput> inputs() const { return inputs_; }

    std::span<const ValueGuard> guards() const { return guards_; }

private:
    /// Nodes with the same last operand form a list, in which add() looks for an equal node.
    struct Users {
        NodeId newest = no_node;
        NodeId next_sibling = no_node;
    };

    NodeId add(const Node& node);
    NodeId add_input(std::size_t position, DType dtype);
    /// Tests a scalar operand's value, and records a guard. The graph reads values in no other way.
    /// Returns nothing if the value is an array, or is computed in the kernel.
    std::optional<int> inspect(const Value& value, ValueGuard::Test test, DType dtype);
    std::optional<int> side_of_range(const Value& value, DType dtype);

    std::span<const Operand> operands_;
    const DeviceState& device_state_;
    SmallVector<Node, 16> nodes_;
    SmallVector<Users, 16> users_;
    SmallVector<GraphInput, 8> inputs_;
    SmallVector<ValueGuard, 2> guards_;
};

}  // namespace anycl::engine
