// Gives a traced function its types, and makes one kernel spec of it.
#include <map>
#include <mutex>

#include "algorithms/fusion/term.hpp"

namespace anycl {
namespace engine {

namespace {

class Specialiser {
public:
    Specialiser(Specialisation& made, std::span<const Operand> arguments,
                const DeviceState& device_state)
        : made_(made), arguments_(arguments), device_state_(device_state), emitter_(made.spec) {}

    void describe(const std::vector<Expr>& results) {
        made_.spec.name = "anycl_fused";
        const Node& first = *results.front().node();
        if (first.kind == Node::Kind::reduction) {
            const ExprEmitter::Value value = whole(*first.operands[0]);
            made_.folding.emplace(first.fold, value.dtype, first.options.dtype, device_state_);
            made_.folding->describe(made_.spec, emitter_, value);
        } else {
            std::vector<ExprEmitter::Value> values;
            for (const Expr& result : results) values.push_back(whole(*result.node()));
            for (const ExprEmitter::Value& value : values) {
                emitter_.output(value, value.dtype);
                made_.results.push_back(value.dtype);
            }
            made_.spec.body(emitter_.statements());
        }
        made_.spec.finalize();
    }

private:
    /// A number has no variable until the type that it is needed in is known.
    struct Known {
        OperandType type;
        std::optional<ExprEmitter::Value> value;
    };

    ExprEmitter::Value whole(const Node& node) {
        return value_of(node, device_state_.demote_if_unsupported(visit(node).type.dtype));
    }

    ExprEmitter::Value value_of(const Node& node, DType for_number) {
        if (const auto& value = visit(node).value) return *value;
        made_.inputs.push_back({&node, for_number});
        return emitter_.input(for_number, false);
    }

    const Known& visit(const Node& node) {
        if (const auto found = known_.find(&node); found != known_.end()) return found->second;
        return known_[&node] = work_out(node);
    }

    Known work_out(const Node& node) {
        switch (node.kind) {
            case Node::Kind::constant: return {Operand(node.constant)};
            case Node::Kind::argument: {
                const Operand& argument = arguments_[node.position];
                if (!argument.array()) return {argument};
                made_.inputs.push_back({&node, argument.dtype()});
                return {argument, emitter_.input(argument.dtype(), true)};
            }
            case Node::Kind::conversion:
                device_state_.require(node.dtype);
                return {node.dtype,
                        emitter_.convert(value_of(*node.operands[0], node.dtype), node.dtype)};
            case Node::Kind::choice: return choose(node);
            default: return operate(node);
        }
    }

    Known choose(const Node& node) {
        const std::array types{visit(*node.operands[1]).type, visit(*node.operands[2]).type};
        const DType dtype = device_state_.demote_if_unsupported(result_type(types));
        const std::array values{value_of(*node.operands[0], DType::boolean),
                                value_of(*node.operands[1], dtype),
                                value_of(*node.operands[2], dtype)};
        return {dtype, emitter_.select(values[0], values[1], values[2], dtype)};
    }

    Known operate(const Node& node) {
        std::vector<OperandType> types;
        for (const auto& operand : node.operands) types.push_back(visit(*operand).type);
        const bool is_weak = std::ranges::all_of(types, &OperandType::is_weak);
        Operation operation = node.operation;
        for (std::size_t i = 0; i < types.size(); ++i) {
            if (node.operands[i]->kind == Node::Kind::constant)
                types[i] = typed_for(operation, node.operands[i]->constant, types);
        }
        const Loop loop = loop_for(operation, types, device_state_);
        if (operation == Operation::power && node.operands[1]->kind == Node::Kind::constant)
            operation = power_by(node.operands[1]->constant, loop);
        std::vector<ExprEmitter::Value> values;
        for (std::size_t i = 0; i < facts_of(operation).operands; ++i)
            values.push_back(
                value_of(*node.operands[i], loop.has_mixed_signs ? types[i].dtype : loop.operand));
        return {{loop.result, is_weak && loop.result != DType::boolean},
                emitter_.apply(operation, loop, values)};
    }

    Specialisation& made_;
    std::span<const Operand> arguments_;
    const DeviceState& device_state_;
    ExprEmitter emitter_;
    std::map<const Node*, Known> known_;
};

}  // namespace

class Fusion {
public:
    Fusion(std::vector<Expr> traced, std::size_t count)
        : results(std::move(traced)), arguments(count) {}

    const Specialisation& specialised(std::span<const Operand> operands,
                                      const DeviceState& device_state) {
        CacheKey key("fused", device_state.traits.has_float64);
        for (const Operand& operand : operands)
            key.append(operand.dtype(), operand.array() != nullptr, operand.is_weak());
        std::unique_lock lock(mutex_);
        if (const auto found = known_.find(key); found != known_.end()) return found->second;
        // A warning may run the user's code.
        lock.unlock();
        Specialisation made;
        Specialiser(made, operands, device_state).describe(results);
        lock.lock();
        return known_.try_emplace(key, std::move(made)).first->second;
    }

    const std::vector<Expr> results;
    const std::size_t arguments;

private:
    std::mutex mutex_;
    std::unordered_map<CacheKey, Specialisation, CacheKey::Hash> known_;
};

}  // namespace engine

Fused::Fused(std::vector<Expr> results, std::size_t arguments) {
    using namespace engine;
    const auto is_reduction = [](const Expr& expr) {
        return expr.node()->kind == Node::Kind::reduction;
    };
    if (results.empty()) refuse(ErrorKind::value, "a fused function must return something");
    if (results.size() > 1 && std::ranges::any_of(results, is_reduction))
        refuse(ErrorKind::value, "a reduction must be the only result of a fused function");
    fusion_ = std::make_shared<Fusion>(std::move(results), arguments);
}

std::vector<Array> Fused::run(std::span<const Operand> operands) const {
    using namespace engine;
    if (operands.size() != fusion_->arguments) {
        refuse(ErrorKind::type, "the fused function takes ",
               text::counted(fusion_->arguments, "argument"), ", but got ", operands.size());
    }
    const Specialisation& made =
        fusion_->specialised(operands, stream_of(placement_of(operands)).device_state());
    SmallList<Operand, max_kernel_args> inputs;
    for (const auto& [node, dtype] : made.inputs) {
        const Operand input =
            node->kind == Node::Kind::constant ? node->constant : operands[node->position];
        inputs.push_back(input.array() ? input : input.scalar().to(dtype));
    }
    if (made.folding)
        return {made.folding->run(made.spec, inputs, fusion_->results[0].node()->options)};

    std::vector<Array> results;
    for (const DType dtype : made.results) results.push_back(result_for(inputs, dtype));
    SmallList<KernelArg, max_kernel_args> args;
    for (const Operand& input : inputs) args.push_back(input);
    for (const Array& result : results) args.push_back(result);
    launch_elementwise(made.spec, results[0].placement(), results[0].shape(), args);
    return results;
}

}  // namespace anycl
