#include "array/expression/graph.hpp"

#include <algorithm>

#include "array/errors.hpp"
#include "array/small_list.hpp"

namespace anycl::engine {
namespace {

/// Returns the loop in which an operation runs on this device, or refuses the types.
Loop loop_for(Operation operation, std::span<const OperandType> types,
              const DeviceState& device_state) {
    const OperationInfo& info = info_of(operation);
    const auto refuse_types = [&](const char* remedy) {
        const DType common = result_type(operation == Operation::ldexp ? types.first(1) : types);
        refuse(ErrorKind::type, info.name, " does not take ", common.name(), remedy);
    };
    if (types[0].dtype.kind() == Kind::record ||
        (operation != Operation::ldexp && types.back().dtype.kind() == Kind::record)) {
        refuse_types("");
    }
    const std::optional<Loop> loop = find_loop(operation, types);
    if (!loop) {
        // A cast would drop the imaginary part.
        const bool is_complex = result_type(types).kind() == Kind::complex;
        refuse_types(is_complex ? " on a device" : "; convert it with astype()");
    }
    const DType dtype = device_state.demote_if_unsupported(loop->operand);
    return dtype == loop->operand ? *loop : Loop{dtype, info.result_dtype(dtype)};
}

constexpr int below_range = -1;
constexpr int in_range = 0;
constexpr int above_range = 1;

int compare_with_range(const Scalar& integer, DType dtype) {
    if (integer.fits(dtype)) return in_range;
    return integer.as<double>() < 0 ? below_range : above_range;
}

int is_three(const Scalar& exponent, DType dtype) { return exponent.to(dtype).as<double>() == 3; }

/// As in NumPy, a few exponents have a faster and more exact Operation than the power.
int operation_for_exponent(const Scalar& exponent, DType dtype) {
    const auto value = exponent.to(dtype).as<std::complex<double>>();
    if (dtype.is_integer() && value.real() < 0)
        refuse(ErrorKind::value, "integers cannot be raised to a negative integer power");
    Operation operation = Operation::power;
    if (value == 2.0) operation = Operation::square;
    if (value == 0.5) operation = Operation::sqrt;
    if (value == -1.0) operation = Operation::reciprocal;
    return static_cast<int>(operation);
}

}  // namespace

void require_operand_count(Operation operation, std::size_t count) {
    const OperationInfo& info = info_of(operation);
    if (count != info.operands)
        refuse(ErrorKind::type, info.name, " takes ", text::counted(info.operands, "operand"));
}

void append_to(CacheKey& key, std::span<const Node> nodes) {
    key.append(nodes.size());
    for (const Node& node : nodes) {
        const auto& [kind, dtype, operands, operation] = node;
        // Fields share words, as each eager operation builds this key. The kind says how many
        // follow.
        key.append(static_cast<std::uint64_t>(dtype.size()) << 32 | node.tags());
        if (operands[0] != no_node) key.append(std::uint64_t{operands[1]} << 32 | operands[0]);
        if (kind == Node::Kind::select) key.append(operands[2]);
    }
}

ExprGraph::Value ExprGraph::operand(std::size_t position) {
    const Operand& given = operands_[position];
    if (given.array()) return {given, add_input(position, given.dtype())};
    return {given, no_node, static_cast<std::uint32_t>(position)};
}

ExprGraph::Value ExprGraph::apply(Operation operation, std::span<const Value> operands) {
    require_operand_count(operation, operands.size());
    SmallList<OperandType, 2> types;
    for (const Value& value : operands) types.push_back(value.type);
    const bool is_weak = std::ranges::all_of(types, &OperandType::is_weak);
    if (is_comparison(operation) && !is_weak) {
        // A weak integer that is compared need not fit the other's type, so it keeps its own.
        for (const std::size_t i : {0, 1}) {
            if (side_of_range(operands[i], operands[1 - i].type.dtype) != in_range)
                types[i].is_weak = false;
        }
    }
    const Loop loop = loop_for(operation, types, device_state_);

    Node node{.kind = Node::Kind::operation, .dtype = loop.result, .operation = operation};
    if (operation == Operation::power) {
        // Two products are several times as fast as a real power, and within 2 ulps.
        const bool is_real = loop.operand == DType::float32 || loop.operand == DType::float64;
        if (is_real && inspect(operands[1], is_three, loop.operand) == 1) {
            const Value base = astype(operands[0], loop.operand);
            const Value cube = apply(Operation::multiply, {apply(Operation::square, {base}), base});
            return {{loop.result, is_weak}, cube.node};
        }
        if (const auto chosen = inspect(operands[1], operation_for_exponent, loop.operand))
            node.operation = static_cast<Operation>(*chosen);
    }
    for (std::size_t i = 0; i < info_of(node.operation).operands; ++i)
        node.operands[i] =
            node_as(operands[i], loop.has_mixed_signs ? types[i].dtype : loop.operand);
    return {{loop.result, is_weak && loop.result != DType::boolean}, add(node)};
}

ExprGraph::Value ExprGraph::where(const Value& condition, const Value& if_true,
                                  const Value& if_false) {
    const DType dtype =
        device_state_.demote_if_unsupported(result_type(std::array{if_true.type, if_false.type}));
    const std::array operands{node_as(condition, DType::boolean), node_as(if_true, dtype),
                              node_as(if_false, dtype)};
    return {dtype, add({Node::Kind::select, dtype, operands})};
}

ExprGraph::Value ExprGraph::clip(const Value& values, const std::optional<Value>& lowest,
                                 const std::optional<Value>& highest) {
    // Each operand takes the type of all three, and not that of the one that it meets.
    SmallList<OperandType, 3> types;
    types.push_back(values.type);
    if (lowest) types.push_back(lowest->type);
    if (highest) types.push_back(highest->type);
    const DType dtype = device_state_.demote_if_unsupported(result_type(types));
    Value result = astype(values, dtype);
    // As in NumPy, a bound is ignored if the type's whole range lies inside it.
    if (lowest && side_of_range(*lowest, dtype) != below_range)
        result = apply(Operation::maximum, {result, astype(*lowest, dtype)});
    if (highest && side_of_range(*highest, dtype) != above_range)
        result = apply(Operation::minimum, {result, astype(*highest, dtype)});
    return result;
}

ExprGraph::Value ExprGraph::astype(const Value& value, DType dtype) {
    device_state_.require(dtype);
    return {dtype, node_as(value, dtype)};
}

NodeId ExprGraph::node_as(const Value& value, DType dtype) {
    if (value.node != no_node && value.type.dtype == dtype) return value.node;
    require_conversion(value.type.dtype, dtype);
    if (value.node == no_node) return add_input(value.position, dtype);
    return add({Node::Kind::cast, dtype, {value.node, no_node, no_node}});
}

NodeId ExprGraph::node_of(const Value& value) {
    if (value.node != no_node) return value.node;
    return add_input(value.position, device_state_.demote_if_unsupported(value.type.dtype));
}

NodeId ExprGraph::add(const Node& node) {
    NodeId last_operand = 0;
    for (const NodeId operand : node.operands) {
        if (operand != no_node) last_operand = std::max(last_operand, operand);
    }
    const NodeId newest = users_[last_operand].newest;
    for (NodeId user = newest; user != no_node; user = users_[user].next_sibling) {
        if (nodes_[user] == node) return user;
    }
    const auto id = static_cast<NodeId>(nodes_.size());
    nodes_.push_back(node);
    users_.push_back({.next_sibling = newest});
    users_[last_operand].newest = id;
    return id;
}

NodeId ExprGraph::add_input(std::size_t position, DType dtype) {
    for (const GraphInput& input : inputs_) {
        if (input.position == position && input.dtype == dtype) return input.node;
    }
    const auto id = static_cast<NodeId>(nodes_.size());
    nodes_.push_back({operands_[position].array() ? Node::Kind::array : Node::Kind::scalar, dtype});
    users_.push_back({});
    inputs_.push_back({position, dtype, id});
    return id;
}

std::optional<int> ExprGraph::inspect(const Value& value, ValueGuard::Test test, DType dtype) {
    if (value.node != no_node) return std::nullopt;
    const int outcome = test(operands_[value.position].scalar(), dtype);
    guards_.push_back({value.position, test, dtype, outcome});
    return outcome;
}

/// Returns where a weak integer lies against the range of an integer type, or nothing if only the
/// kernel knows. Any other value is in range, as promotion makes room for it.
std::optional<int> ExprGraph::side_of_range(const Value& value, DType dtype) {
    if (!value.type.is_weak || !value.type.dtype.is_integer() || !dtype.is_integer())
        return in_range;
    return inspect(value, compare_with_range, dtype);
}

}  // namespace anycl::engine
