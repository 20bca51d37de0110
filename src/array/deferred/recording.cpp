#include "array/deferred/recording.hpp"

#include <algorithm>

#include "array/deferred/fusion_scope.hpp"
#include "array/deferred/scheduler.hpp"
#include "array/layout.hpp"
#include "runtime/event.hpp"

namespace anycl::engine {
namespace {

/// Fused functions and all the queues of a context have at most so many ops together. That bounds
/// the depth of recursions.
constexpr std::int64_t max_ops_in_context = 1024;

/// Returns the cost of the nodes in additions, where those that only move or cast are free.
std::int64_t cost_of(std::span<const Node> nodes) {
    std::int64_t cost = 0;
    for (const Node& node : nodes) {
        if (node.kind == Node::Kind::select) ++cost;
        if (node.kind == Node::Kind::operation)
            cost += std::max(info_of(node.operation).cost_for(nodes[node.operands[0]].dtype), 1);
    }
    return cost;
}

/// Whether a user event may yet hold up or fail a command, or has failed one of these inputs. Only
/// work that depends on such an event may share its fate, so then nothing is joined or reordered.
bool is_at_risk(ContextState& context_state, std::span<const Operand> inputs, const Array* target) {
    if (!runtime::has_user_events) return false;
    const auto lock = context_state.lock();
    const auto has_failed = [](const Operand& operand) {
        const Storage* storage = operand.array() ? operand.array()->storage().get() : nullptr;
        return storage && storage->has_memory() &&
               failure_among(storage->producers()) != CL_SUCCESS;
    };
    return context_state.failure_tracker.awaits_user_commands() ||
           std::ranges::any_of(inputs, has_failed) || (target && has_failed(*target));
}

/// Records one op, under the lock.
class Recorder {
public:
    /// `target` is null if the op makes a new array.
    Recorder(const Expression& expression, const Placement& placement, const Array* target)
        : expression_(expression),
          placement_(placement),
          context_state_(*placement.state().context_state()),
          lock_(context_state_.pending_work),
          can_wait_(decide(target) && make_room()) {}

    bool can_wait() const { return can_wait_; }

    std::unique_ptr<PendingOp> make_op(PendingOp::Kind kind, const Shape& shape) const {
        const auto& [nodes, result, inputs, shifts] = expression_;
        const auto arrays = std::ranges::count_if(inputs, &Operand::array);
        auto op = std::make_unique<PendingOp>(kind, placement_, shape,
                                              arrays + (kind == PendingOp::Kind::update ? 1 : 0));
        for (const Node& node : nodes) op->nodes.push_back(node);
        op->result_node = result;
        op->cost = cost_of(nodes);
        PendingInput* input = op->inputs().data();
        for (const Operand& operand : inputs) {
            if (const Array* array = operand.array()) {
                input->read(array->storage());
                input->dtype = array->dtype();
                input++->view.assign(*array, shape);
            } else {
                op->scalars.push_back(operand.scalar());
            }
        }
        for (std::size_t axis = 0; shifts && axis < shape.size(); ++axis)
            op->inputs()[0].view.shift(axis, (*shifts)[axis], shape[axis]);
        if (is_requested_) FusionScope::current()->adopt(*op);
        op->reads_lent_memory = reads_lent_memory_;
        context_state_.pending_work.readers_of_lent_memory += reads_lent_memory_ ? 1 : 0;
        return op;
    }

    std::shared_ptr<Storage> storage_without_memory(std::int64_t size) const {
        return std::make_shared<Storage>(placement_.state().context_state(), size);
    }

private:
    bool decide(const Array* target) {
        const auto can_take_part = [&](const Array& array) {
            return &array.storage()->context_state() == &context_state_ && array.size() > 0 &&
                   array.dtype().kind() != Kind::record;
        };
        if (target && (!can_take_part(*target) || target->storage()->is_lent() ||
                       target->storage()->pending().is_watched))
            return false;
        bool is_ordinary =
            stream_of(placement_).defers() && (target || placement_.state().uses_pool());
        for (const Operand& operand : expression_.inputs) {
            if (!operand.array()) continue;
            if (!can_take_part(*operand.array())) return false;
            const Storage& storage = *operand.array()->storage();
            const PendingOp* producer = storage.pending().producer.get();
            reads_lent_memory_ |= storage.is_lent();
            is_ordinary &= !storage.is_lent() && !(producer && producer->is_requested());
        }
        const FusionScope* scope = FusionScope::current();
        if ((is_ordinary || scope) && is_at_risk(context_state_, expression_.inputs, target)) {
            is_ordinary = false;
            // A scope's kernel is launched at once, and must take no other work along.
            if (scope) enqueue_pending(context_state_, std::not_fn(&PendingOp::is_requested));
        }
        is_requested_ = scope && (!is_ordinary || scope->takes_all());
        return is_ordinary || is_requested_;
    }

    /// Enqueues the queue's ops if there are too many. If one of them fails, this call must not
    /// wait: a program that fills the device would otherwise never hear of it.
    bool make_room() const {
        const Stream& stream = stream_of(placement_);
        const Node& last = expression_.nodes[expression_.result];
        const auto code = static_cast<std::uint8_t>(static_cast<int>(last.operation) +
                                                    41 * static_cast<int>(last.kind));
        if (context_state_.pending_work.op_count() >= max_ops_in_context)
            return enqueue_pending(context_state_);
        return is_requested_ || !stream.backlog().is_full_before(code) || enqueue_pending(stream);
    }

    const Expression& expression_;
    const Placement& placement_;
    ContextState& context_state_;
    PendingWork::Lock lock_;
    bool is_requested_ = false;
    bool reads_lent_memory_ = false;
    bool can_wait_;
};

}  // namespace

std::optional<Array> defer_result(const Expression& expression, const Placement& placement,
                                  const Shape& shape, const Strides& strides) {
    const DType dtype = expression.nodes[expression.result].dtype;
    const std::int64_t bytes = shape.product() * dtype.size();
    const Recorder recorder(expression, placement, nullptr);
    if (bytes == 0 || !recorder.can_wait()) return std::nullopt;
    Array result(placement, recorder.storage_without_memory(bytes), shape, dtype, 0, strides);
    auto op = recorder.make_op(PendingOp::Kind::map, shape);
    op->target.assign(result, shape);
    result.storage()->set_producer(std::move(op));
    return result;
}

bool defer_store(const Expression& expression, const Array& target, const Placement& placement) {
    FusionScope::note_side_effect();
    const Recorder recorder(expression, placement, &target);
    if (!recorder.can_wait()) return false;
    Storage& storage = *target.storage();
    const View view(target, target.shape());
    const bool is_whole = view.covers(target.shape(), target.dtype().size(), storage.size());
    auto op =
        recorder.make_op(is_whole ? PendingOp::Kind::map : PendingOp::Kind::update, target.shape());
    op->target = view;
    op->is_in_place = !is_whole || storage.pending().first_reader;
    if (op->is_in_place) {
        const auto old_contents = recorder.storage_without_memory(storage.size());
        // Contents that are still pending may never need the memory, but the new ones will.
        if (storage.has_memory() && !(is_whole && storage.pending().producer))
            old_contents->take_memory_of(storage);
        old_contents->take_pending_contents_of(storage);
        if (!is_whole) op->base().read(old_contents);
    }
    storage.set_producer(std::move(op));
    return true;
}

std::optional<Array> defer_reduction(const Array& operand,
                                     std::unique_ptr<const PendingReduction> reduction,
                                     const Shape& shape, DType dtype) {
    const Placement& placement = operand.placement();
    // A user's allocator may run any code, so it is called outside the lock.
    std::optional<Array> result;
    if (!placement.state().uses_pool()) {
        if (!FusionScope::current()) return std::nullopt;
        result = allocate_in_scope(placement, shape, dtype);
    }
    const Operand input = operand;
    const Node node{Node::Kind::array, operand.dtype()};
    const Expression elements{{&node, 1}, 0, {&input, 1}};
    const Recorder recorder(elements, placement, nullptr);
    if (!recorder.can_wait()) return std::nullopt;
    if (!result) {
        result.emplace(placement, recorder.storage_without_memory(shape.product() * dtype.size()),
                       shape, dtype, 0, contiguous_strides(shape, dtype.size()));
    }
    auto op = recorder.make_op(PendingOp::Kind::reduction, operand.shape());
    op->reduction = std::move(reduction);
    result->storage()->set_producer(std::move(op));
    return result;
}

}  // namespace anycl::engine
