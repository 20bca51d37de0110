#include "array/interpreter/bytecode.hpp"

#include <array>
#include <bit>

#include "array/interpreter/instruction_set.hpp"

namespace anycl::engine {
namespace {

/// Emits instructions in the order of the nodes. An input gets its register at its first use, and a
/// register is free again after its node's last use.
class Assembler {
public:
    Assembler(std::span<const Node> nodes, std::span<const NodeId> outputs)
        : nodes_(nodes), outputs_(outputs), values_(nodes.size()) {}

    std::optional<Bytecode> run() {
        count_uses();
        number_inputs();
        if (array_count_ + outputs_.size() > max_interpreted_arrays) return std::nullopt;
        for (NodeId id = 0; id < nodes_.size(); ++id) {
            if (values_[id].uses > 0 && !is_input(nodes_[id])) compute(id);
        }
        for (const NodeId output : outputs_) register_of(output);
        for (const NodeId output : outputs_)
            move(store_opcode, register_of(output), array_count_++, nodes_[output].dtype);
        bytecode_.output_count = outputs_.size();
        if (has_failed_) return std::nullopt;
        return std::move(bytecode_);
    }

private:
    using Operands = std::array<std::uint32_t, 3>;
    struct Value {
        int uses = 0;
        /// An input has this index among the arrays or among the scalars.
        std::uint32_t index = 0;
        std::optional<std::uint32_t> held_in;
    };

    static bool is_input(const Node& node) {
        return node.kind == Node::Kind::array || node.kind == Node::Kind::scalar;
    }

    void count_uses() {
        for (const NodeId output : outputs_) ++values_[output].uses;
        for (std::size_t id = nodes_.size(); id-- > 0;) {
            if (values_[id].uses == 0) continue;
            for (const NodeId operand : nodes_[id].operands) {
                if (operand != no_node) ++values_[operand].uses;
            }
        }
    }

    void number_inputs() {
        std::uint32_t scalar_count = 0;
        for (NodeId id = 0; id < nodes_.size(); ++id) {
            has_failed_ |= !fits_register(nodes_[id].dtype);
            if (nodes_[id].kind == Node::Kind::array) values_[id].index = array_count_++;
            if (nodes_[id].kind == Node::Kind::scalar) values_[id].index = scalar_count++;
        }
    }

    void compute(NodeId id) {
        const Node& node = nodes_[id];
        const DType dtype = nodes_[node.operands[0]].dtype;
        Operands operands{};
        for (std::size_t i = 0; i < operands.size() && node.operands[i] != no_node; ++i) {
            operands[i] = register_of(node.operands[i]);
            // A signed integer may be compared with a uint64.
            has_failed_ |=
                node.kind == Node::Kind::operation && nodes_[node.operands[i]].dtype != dtype;
        }
        // The result gets its register while the operands still hold theirs, so that no loop reads
        // what it writes.
        values_[id].held_in = execute(node, dtype, operands);
        for (const NodeId operand : node.operands) {
            if (operand == no_node) continue;
            Value& value = values_[operand];
            // A scalar is cheap to load again, and a graph may have more of them than registers.
            if (--value.uses > 0 && nodes_[operand].kind != Node::Kind::scalar) continue;
            if (value.held_in) release(*value.held_in);
            value.held_in.reset();
        }
    }

    std::uint32_t register_of(NodeId id) {
        Value& value = values_[id];
        if (value.held_in) return *value.held_in;
        const Node& node = nodes_[id];
        std::uint32_t loaded = 0;
        if (node.kind == Node::Kind::array) {
            loaded = allocate();
            move(load_opcode, loaded, value.index, node.dtype);
        } else {
            loaded = execute(node, node.dtype,
                             {value.index % register_count, value.index / register_count});
        }
        if (node.dtype != DType::boolean) return value.held_in.emplace(loaded);
        // The operations take a boolean as 0 or 1, but a view of other bytes may hold any number.
        const std::uint32_t normalized =
            execute({Node::Kind::cast, node.dtype}, node.dtype, {loaded});
        release(loaded);
        return value.held_in.emplace(normalized);
    }

    /// Returns the register of the result.
    std::uint32_t execute(const Node& node, DType operand, const Operands& operands) {
        const std::optional<Opcode> opcode = opcode_for(node, operand);
        const std::uint32_t result = allocate();
        has_failed_ |= !opcode;
        if (opcode) append(*opcode, result, operands);
        return result;
    }

    void move(std::uint32_t opcode, std::uint32_t held_in, std::uint32_t array, DType dtype) {
        append({opcode, 1}, held_in, {array, static_cast<std::uint32_t>(dtype.size())});
    }

    void append(Opcode opcode, std::uint32_t result, const Operands& operands) {
        std::uint32_t fields = 0;
        for (const std::uint32_t field : {operands[2], operands[1], operands[0], result})
            fields = fields << field_bits | field;
        bytecode_.instructions.push_back(fields << opcode_bits | opcode.number);
        bytecode_.cost += opcode.cost;
    }

    std::uint32_t allocate() {
        const auto lowest_free = static_cast<std::uint32_t>(std::countr_one(registers_in_use_));
        has_failed_ |= lowest_free == register_count;
        if (has_failed_) return 0;
        registers_in_use_ |= 1U << lowest_free;
        return lowest_free;
    }

    void release(std::uint32_t held_in) { registers_in_use_ &= ~(1U << held_in); }

    std::span<const Node> nodes_;
    std::span<const NodeId> outputs_;
    std::vector<Value> values_;
    Bytecode bytecode_;
    std::uint32_t array_count_ = 0;
    /// Each register has one bit.
    std::uint32_t registers_in_use_ = 0;
    bool has_failed_ = false;
};

}  // namespace

std::optional<Bytecode> bytecode_for(std::span<const Node> nodes, std::span<const NodeId> outputs) {
    return Assembler(nodes, outputs).run();
}

}  // namespace anycl::engine
