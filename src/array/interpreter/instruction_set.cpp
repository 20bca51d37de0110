#include "array/interpreter/instruction_set.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "array/codegen/expr_emitter.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

/// Every instruction adds to the wait for a first result. One with a loop of its own, which a CPU
/// vectorises, takes several times as long to compile as one that is dispatched for each element.
enum class Dispatch { per_block, per_element };

struct Instruction {
    /// The node has no operands.
    Node node;
    DType operand;
    Dispatch dispatch;
};

constexpr std::uint32_t first_opcode = store_opcode + 1;

std::vector<Instruction> list_instructions() {
    using enum Dispatch;
    using enum Operation;
    std::vector<Instruction> list;
    const auto operations = [&](std::initializer_list<DType> dtypes, Dispatch dispatch,
                                std::initializer_list<Operation> included) {
        for (const DType dtype : dtypes) {
            for (const Operation operation : included) {
                const Node node{.kind = Node::Kind::operation,
                                .dtype = info_of(operation).result_dtype(dtype),
                                .operation = operation};
                list.push_back({node, dtype, dispatch});
            }
        }
    };
    const std::initializer_list<DType> reals{DType::float32, DType::float64};
    const std::initializer_list<DType> integers{DType::int32, DType::int64};
    operations(reals, per_block, {add, subtract, multiply, divide, exp, log, tanh});
    operations(reals, per_element, {square, reciprocal, sqrt, floor, isnan, isfinite});
    operations(reals, per_element, {sin, cos, power});
    operations(integers, per_element, {add, subtract, multiply, square, floor_divide, remainder});
    operations(integers, per_element, {bitwise_and, bitwise_or, bitwise_xor});
    for (const auto& dtypes : {reals, integers}) {
        operations(dtypes, per_element, {negative, absolute, maximum, minimum});
        operations(dtypes, per_element,
                   {equal, not_equal, less, less_equal, greater, greater_equal});
    }
    operations({DType::boolean}, per_element, {logical_and, logical_or, logical_not});
    operations({DType::boolean}, per_element, {bitwise_and, bitwise_or, bitwise_xor, invert});

    const std::initializer_list<DType> convertible{DType::boolean, DType::uint8,   DType::int32,
                                                   DType::int64,   DType::float32, DType::float64};
    for (const DType from : convertible) {
        for (const DType to : convertible) {
            // The cast of a boolean to itself turns any byte into 0 or 1.
            if (from != to || from == DType::boolean)
                list.push_back({{Node::Kind::cast, to}, from, per_element});
        }
    }
    // Scalars and selections only move bits, so one instruction serves all types of a size.
    for (const DType bits : {DType::uint8, DType::uint16, DType::uint32, DType::uint64}) {
        list.push_back(
            {{Node::Kind::scalar, bits}, bits, bits.size() >= 4 ? per_block : per_element});
        list.push_back({{Node::Kind::select, bits}, bits, per_element});
    }
    return list;
}

const std::vector<Instruction>& instructions() {
    // It is never destroyed, as other threads may still run operations at exit.
    static const auto& list = *new std::vector(list_instructions());
    return list;
}

std::int64_t cost_of(const Instruction& instruction) {
    const bool is_function = instruction.node.kind == Node::Kind::operation &&
                             info_of(instruction.node.operation).cost_for(instruction.operand) > 1;
    if (instruction.dispatch == Dispatch::per_block) return is_function ? 3 : 1;
    return is_function ? 32 : 6;
}

/// Returns the current element of the register that a field of the instruction names.
ExprEmitter::Variable element_of(const char* field, DType dtype) {
    return {text::concat("registers[", field, "].of_", device_type(dtype), "[k]"), dtype};
}

std::string statements_of(const Instruction& instruction, ExprEmitter& emitter) {
    const auto& [node, operand, dispatch] = instruction;
    const std::string result = element_of("result", node.dtype).name;
    if (node.kind == Node::Kind::scalar) return text::concat(result, " = ANYCL_SCALAR;\n");
    std::vector<ExprEmitter::Variable> operands{element_of("first", operand)};
    if (node.kind == Node::Kind::cast)
        return text::concat(result, " = ", converted(operands[0].name, operand, node.dtype), ";\n");
    if (node.kind == Node::Kind::select) {
        operands = {element_of("first", DType::boolean), element_of("second", operand),
                    element_of("third", operand)};
    } else if (info_of(node.operation).operands == 2) {
        operands.push_back(element_of("second", operand));
    }
    const std::size_t start = emitter.statements().size();
    const std::string value = emitter.emit(node, operands).name;
    return text::concat(emitter.statements().substr(start), result, " = ", value, ";\n");
}

}  // namespace

bool fits_register(DType dtype) { return dtype.kind() != Kind::record && dtype.size() <= 8; }

std::optional<Opcode> opcode_for(const Node& node, DType operand) {
    Node wanted{.kind = node.kind, .dtype = node.dtype};
    if (node.kind == Node::Kind::operation) wanted.operation = node.operation;
    if (node.kind == Node::Kind::scalar || node.kind == Node::Kind::select)
        wanted.dtype = operand = bits_of(node.dtype);
    const std::vector<Instruction>& list = instructions();
    const auto found = std::ranges::find_if(list, [&](const Instruction& instruction) {
        return instruction.node == wanted && instruction.operand == operand;
    });
    if (found == list.end()) return std::nullopt;
    return Opcode{first_opcode + static_cast<std::uint32_t>(found - list.begin()), cost_of(*found)};
}

void describe_instructions(KernelSpec& spec, bool has_float64) {
    ExprEmitter emitter(spec);
    std::string block_cases;
    std::string element_cases;
    std::uint32_t next_opcode = first_opcode;
    for (const Instruction& instruction : instructions()) {
        const std::uint32_t opcode = next_opcode++;
        if (!has_float64 &&
            (instruction.operand == DType::float64 || instruction.node.dtype == DType::float64))
            continue;
        const bool has_loop = instruction.dispatch == Dispatch::per_block;
        (has_loop ? block_cases : element_cases) +=
            text::concat("case ", opcode, has_loop ? ": ANYCL_FOR_EACH_ELEMENT {\n" : ": {\n",
                         statements_of(instruction, emitter), "} break;\n");
    }
    spec.set("ANYCL_BLOCK_CASES", block_cases).set("ANYCL_ELEMENT_CASES", element_cases);
    spec.set("ANYCL_DOUBLES", has_float64 ? "double of_double[ANYCL_BLOCK];" : "");
}

}  // namespace anycl::engine
