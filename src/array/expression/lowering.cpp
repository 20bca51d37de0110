#include "array/expression/lowering.hpp"

#include <algorithm>
#include <mutex>

#include "array/codegen/expr_emitter.hpp"
#include "array/expression/kernel_name.hpp"
#include "array/interpreter/interpreter.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {
namespace {

std::shared_ptr<const KernelSpec> spec_of(std::span<const Node> nodes,
                                          std::span<const NodeId> outputs) {
    CacheKey key("store");
    append_to(key, nodes);
    for (const NodeId output : outputs) key.append(output);
    return expression_spec(key, [&](KernelSpec& spec) {
        ExprEmitter emitter(spec);
        const std::vector<ExprEmitter::Variable> variables = emitter.emit(nodes);
        for (const NodeId output : outputs) emitter.output(variables[output]);
        spec.is_expression = true;
        spec.is_vectorizable = emitter.is_vectorizable();
        spec.body(emitter.statements()).name = kernel_name_of(nodes);
    });
}

/// The two forms in which a graph can run.
struct LoweredGraph {
    std::vector<Node> nodes;
    std::vector<NodeId> outputs;
    std::shared_ptr<const KernelSpec> spec;
    std::optional<Bytecode> bytecode;
};

std::uint64_t hash_of_graph(std::span<const Node> nodes, std::span<const NodeId> outputs) {
    std::uint64_t hash = 0;
    for (const Node& node : nodes) {
        const auto& operands = node.operands;
        hash = hash_combine(hash, std::uint64_t{operands[2]} << 32 | node.tags());
        hash = hash_combine(hash, std::uint64_t{operands[1]} << 32 | operands[0]);
    }
    for (const NodeId output : outputs) hash = hash_combine(hash, output);
    return hash;
}

/// The cache is keyed by the hash alone, because a CacheKey allocates for a long graph. A graph
/// replaces any other that has its hash.
std::shared_ptr<const LoweredGraph> lower(std::span<const Node> nodes,
                                          std::span<const NodeId> outputs) {
    struct Cache {
        std::mutex mutex;
        LruCache<std::uint64_t, std::shared_ptr<const LoweredGraph>> graphs{max_cached_kernels};
    };
    runtime::refuse_after_fork("Array");
    // It is never destroyed, as other threads may still run operations at exit.
    static auto& cache = *new Cache;
    const std::uint64_t hash = hash_of_graph(nodes, outputs);
    const std::scoped_lock lock(cache.mutex);
    auto& known = cache.graphs.insert(hash, nullptr);
    if (!known || !std::ranges::equal(known->nodes, nodes) ||
        !std::ranges::equal(known->outputs, outputs)) {
        known = std::make_shared<const LoweredGraph>(LoweredGraph{{nodes.begin(), nodes.end()},
                                                                  {outputs.begin(), outputs.end()},
                                                                  spec_of(nodes, outputs),
                                                                  bytecode_for(nodes, outputs)});
    }
    return known;
}

bool may_interpret(const LoweredGraph& lowered, const DeviceTraits& traits, std::int64_t elements) {
    return lowered.bytecode && elements < traits.tuning.max_interpreted_elements;
}

}  // namespace

void launch_expression(std::span<const Node> nodes, std::span<const NodeId> outputs,
                       const Placement& placement, std::span<const KernelArg> args) {
    const std::shared_ptr<const LoweredGraph> lowered = lower(nodes, outputs);
    const Array& output = *args.back().array;
    const DeviceTraits& traits = stream_of(placement).traits();
    if (may_interpret(*lowered, traits, output.size())) {
        const Bytecode& bytecode = lowered->bytecode.value();
        if (launch_elementwise(*lowered->spec, placement, output.shape(), args, {},
                               interpreter_work(bytecode, output.size(), traits)) ||
            interpret(bytecode, placement, args, lowered->spec->name)) {
            return;
        }
    }
    launch_elementwise(*lowered->spec, placement, output.shape(), args);
}

void launch_move(const KernelArg& source, const Array& target, const Placement& placement) {
    // As bits, all types of one size share a kernel. A scalar cannot have a record's type.
    const DType bits = bits_of(target.dtype());
    const Node node{source.array ? Node::Kind::array : Node::Kind::scalar,
                    source.array || bits.kind() != Kind::record ? bits : target.dtype()};
    const NodeId output = 0;
    launch_expression({&node, 1}, {&output, 1}, placement, std::array{source, KernelArg(target)});
}

bool starts_interpreted(std::span<const Node> nodes, std::span<const NodeId> outputs,
                        const Stream& stream, std::int64_t elements) {
    return stream.device_state().eager_builds <= 0 &&
           may_interpret(*lower(nodes, outputs), stream.traits(), elements);
}

}  // namespace anycl::engine
