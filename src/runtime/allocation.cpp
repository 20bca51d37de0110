#include "runtime/allocation.hpp"

#include <memory>
#include <utility>

#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/pool.hpp"
#include "runtime/svm.hpp"

namespace anycl::runtime {
namespace {

void require_in_order(const Queue& queue) {
    if (!queue || !(queue.info<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        return;
    }
    throw Error("clEnqueueSVMFree", CL_INVALID_VALUE,
                "shared virtual memory cannot be bound to an out-of-order queue, which could free "
                "it before its last use");
}

void CL_CALLBACK delete_list(cl_event, cl_int, void* list) { delete static_cast<void**>(list); }

bool enqueue_svm_free(const Queue& queue, void* memory) {
    // PoCL 3.0 reads the list of pointers only when the command runs, so it must last until then.
    auto list = std::make_unique<void*>(memory);
    cl_event freed = nullptr;
    runtime::note_enqueue(runtime::handle_of(queue));
    if (dispatch::calls.clEnqueueSVMFree(runtime::handle_of(queue), 1, list.get(), nullptr, nullptr,
                                         0, nullptr, &freed) != CL_SUCCESS)
        return false;
    dispatch::calls.clSetEventCallback(freed, CL_COMPLETE, delete_list,
                                       static_cast<void*>(list.release()));
    dispatch::calls.clReleaseEvent(freed);
    return true;
}

void free_svm(const Context& context, const Queue& queue, void* memory) {
    if (dispatch::is_forked_after_startup()) return;
    if (queue) {
        if (enqueue_svm_free(queue, memory)) return;
        dispatch::calls.clFinish(runtime::handle_of(queue));
    }
    dispatch::calls.clSVMFree(context.raw(), memory);
}

}  // namespace

Allocation::Allocation(Allocation&& other) noexcept : state_(std::exchange(other.state_, {})) {}

Allocation& Allocation::operator=(Allocation other) noexcept {
    std::swap(state_, other.state_);
    return *this;
}

Allocation::~Allocation() {
    if (const auto pool = std::move(state_.pool)) pool->release(*this);
    if (state_.svm) free_svm(state_.svm_context, state_.queue, state_.svm);
}

Allocation Allocation::imaginary(std::size_t size) {
    Allocation allocation;
    allocation.state_.size = size;
    return allocation;
}

void Allocation::bind(const Queue& queue) {
    if (queue == state_.queue) return;
    if (state_.svm) require_in_order(queue);
    if (state_.queue && queue) {
        const Event earlier = state_.queue.marker();
        state_.queue.flush();
        queue.barrier(earlier);
    } else if (state_.queue) {
        state_.queue.finish();
    }
    state_.queue = queue;
}

Allocator::Allocator(Kind kind, Context context, cl_mem_flags flags, cl_uint alignment, Queue queue)
    : kind_(kind),
      context_(std::move(context)),
      flags_(flags),
      alignment_(alignment),
      queue_(std::move(queue)) {
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) {
        throw Error("clCreateBuffer", CL_INVALID_VALUE,
                    "an allocator has no host memory for USE_HOST_PTR or COPY_HOST_PTR");
    }
}

Allocator Allocator::deferred(const Context& context, cl_mem_flags flags) {
    return {Kind::deferred, context, flags, 0, {}};
}

Allocator Allocator::immediate(const Queue& queue, cl_mem_flags flags) {
    return {Kind::immediate, queue.context(), flags, 0, queue};
}

Allocator Allocator::svm(const Context& context, cl_mem_flags flags, cl_uint alignment,
                         const Queue& queue) {
    require_in_order(queue);
    return {Kind::svm, context, flags, alignment, queue};
}

Allocation Allocator::operator()(std::size_t size) const {
    Allocation allocation;
    Allocation::State& state = allocation.state_;
    state.size = size;
    state.queue = queue_;
    if (size == 0) return allocation;
    if (kind_ == Kind::svm) {
        state.svm_context = context_;
        state.svm = allocate_svm(context_, size, flags_, alignment_);
        return allocation;
    }
    state.buffer = Buffer(context_, size, flags_);
    if (kind_ == Kind::immediate) {
        queue_.migrate({state.buffer}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
    }
    return allocation;
}

}  // namespace anycl::runtime
