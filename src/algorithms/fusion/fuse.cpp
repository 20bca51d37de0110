// Runs a traced function: replays it into a typed graph, and launches that graph's one kernel.
#include <mutex>

#include "algorithms/fusion/trace.hpp"
#include "algorithms/reduce/deferred_reduction.hpp"
#include "array/deferred/fusion_scope.hpp"
#include "array/expression/evaluation.hpp"
#include "array/expression/lowering.hpp"

namespace anycl {
namespace engine {
namespace {

/// Returns all that a graph's structure can depend on, apart from the values of scalars.
CacheKey signature_of(std::span<const Operand> arguments, const DeviceState& device_state) {
    CacheKey key("signature", device_state.traits.has_float64);
    for (const Operand& argument : arguments)
        key.append(argument.dtype(), argument.dtype().tag(), argument.array() != nullptr,
                   argument.is_weak());
    return key;
}

}  // namespace

/// What a launch needs of a trace's graph.
// NOLINTNEXTLINE(misc-use-internal-linkage): Fusion, which fuse.hpp declares, has it as a member
struct LoweredTrace {
    LoweredTrace(const Trace& trace, ExprGraph& graph) {
        for (const ExprGraph::Value& value : trace.replay(graph))
            outputs.push_back(graph.node_of(value));
        nodes.assign(graph.nodes().begin(), graph.nodes().end());
        inputs.assign(graph.inputs().begin(), graph.inputs().end());
        // The constants never change, so only the arguments need their guards.
        std::ranges::copy_if(
            graph.guards(), std::back_inserter(guards),
            [&](const ValueGuard& guard) { return guard.position < trace.arguments(); });
    }

    bool serves(std::span<const Operand> operands) const {
        return std::ranges::all_of(
            guards, [&](const ValueGuard& guard) { return guard.holds_for(operands); });
    }

    std::vector<Node> nodes;
    std::vector<NodeId> outputs;
    std::vector<GraphInput> inputs;
    std::vector<ValueGuard> guards;
};

class Fusion {
public:
    Fusion(std::vector<Expr> results, std::size_t arguments)
        : trace_(std::move(results), arguments) {}

    std::vector<Array> run(std::span<const Operand> arguments) {
        if (arguments.size() != trace_.arguments()) {
            refuse(ErrorKind::type, "the fused function takes ",
                   text::counted(trace_.arguments(), "argument"), ", but got ", arguments.size());
        }
        SmallVector<Operand, 32> operands;
        for (const Operand& argument : arguments) operands.push_back(argument);
        for (const Scalar& constant : trace_.constants()) operands.push_back(constant);
        const auto lowered = lower(operands, device_state_of(placement_of(arguments)));

        const BoundInputs inputs(lowered->inputs, operands);
        if (lowered->outputs.size() > 1) return compute_all(*lowered, inputs);
        return run_fused([&] {
            const Shape shape = shape_of(inputs);
            const NodeId output = lowered->outputs[0];
            const Array values =
                compute({lowered->nodes, output, inputs}, placement_of(inputs), shape,
                        result_strides(inputs, shape, lowered->nodes[output].dtype));
            const TraceStep* last = trace_.reduction();
            return std::vector{last ? reduce_array(last->reduce_op, values, *last->reduce_options)
                                    : values};
        });
    }

private:
    /// A pending op has one result, so a graph with several goes straight to its kernel.
    static std::vector<Array> compute_all(const LoweredTrace& lowered,
                                          std::span<const Operand> inputs) {
        std::vector<Array> results;
        for (const NodeId output : lowered.outputs)
            results.push_back(allocate_result(inputs, lowered.nodes[output].dtype));
        SmallList<KernelArg, max_kernel_args> args;
        for (const Operand& input : inputs) args.push_back(input);
        for (const Array& result : results) args.push_back(result);
        launch_expression(lowered.nodes, lowered.outputs, results[0].placement(), args);
        return results;
    }

    /// A replay takes time for each step, so its result is reused for arguments of the same types.
    /// Where a scalar's value has a say too, as an exponent's does, the guards must also hold.
    std::shared_ptr<const LoweredTrace> lower(std::span<const Operand> operands,
                                              const DeviceState& device_state) {
        const CacheKey signature = signature_of(operands.first(trace_.arguments()), device_state);
        std::unique_lock lock(mutex_);
        const auto* known = by_signature_.find(signature);
        if (known && (*known)->serves(operands)) return *known;
        // A warning of a demotion may run the user's code.
        lock.unlock();
        ExprGraph graph(operands, device_state);
        auto lowered = std::make_shared<const LoweredTrace>(trace_, graph);
        lock.lock();
        by_signature_.erase(signature);
        return by_signature_.insert(signature, std::move(lowered));
    }

    const Trace trace_;
    std::mutex mutex_;
    LruCache<CacheKey, std::shared_ptr<const LoweredTrace>, CacheKey::Hash> by_signature_{64};
};

}  // namespace engine

Fused::Fused(std::vector<Expr> results, std::size_t arguments)
    : fusion_(std::make_shared<engine::Fusion>(std::move(results), arguments)) {}

std::vector<Array> Fused::run(std::span<const Operand> operands) const {
    return fusion_->run(operands);
}

}  // namespace anycl
