#include "array/deferred/pending_op.hpp"

#include "array/binding_hooks.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {

void PendingInput::read(std::shared_ptr<Storage> storage) {
    unlink();
    storage_ = std::move(storage);
    PendingContents& contents = storage_->pending();
    link_ = &contents.first_reader;
    next_ = std::exchange(contents.first_reader, this);
    if (next_) next_->link_ = &next_;
    ++contents.reader_count;
}

void PendingInput::unlink() {
    if (!storage_) return;
    *link_ = next_;
    if (next_) next_->link_ = link_;
    --storage_->pending().reader_count;
}

PendingOp::PendingOp(Kind op_kind, Placement op_placement, const Shape& op_shape,
                     std::size_t input_count)
    : kind(op_kind),
      placement(std::move(op_placement)),
      shape(op_shape),
      many_inputs_(input_count > few_inputs_.size() ? input_count : 0),
      inputs_(many_inputs_.empty() ? few_inputs_.data() : many_inputs_.data(), input_count) {
    for (PendingInput& input : inputs()) input.op = this;
    placement.state().context_state()->pending_work.append(*this);
}

PendingOp::~PendingOp() { placement.state().context_state()->pending_work.remove(*this); }

PendingWork::Lock::Lock(PendingWork& work) : lock_(work.mutex_, std::defer_lock) {
    runtime::refuse_after_fork("Array");
    if (lock_.try_lock()) return;
    if (binding_hooks.has_stopped_threads())
        throw Error("Array", CL_INVALID_OPERATION,
                    "the program is ending, and a thread that was stopped still uses this "
                    "context's arrays");
    binding_hooks.run_slow([&] { lock_.lock(); });
}

void PendingWork::append(PendingOp& op) {
    if (op_count_++ == 0) ++runtime::deferring_contexts;
    op.serial = ++last_serial_;
    op.earlier = std::exchange(last_, &op);
    (op.earlier ? op.earlier->later : first_) = &op;
    ++op.stream().backlog().op_count;
}

void PendingWork::remove(PendingOp& op) {
    (op.earlier ? op.earlier->later : first_) = op.later;
    (op.later ? op.later->earlier : last_) = op.earlier;
    --op.stream().backlog().op_count;
    if (op.reads_lent_memory) --readers_of_lent_memory;
    if (--op_count_ == 0) --runtime::deferring_contexts;
}

}  // namespace anycl::engine
