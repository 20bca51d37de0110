// Device memory whose reuse and release follow the commands of a queue.
#pragma once

#include <cstddef>
#include <memory>

#include <anycl/queue.hpp>

namespace anycl::runtime {

class MemoryPool;

/// Owns a buffer or shared virtual memory, or nothing for a size of zero. The destructor frees the
/// memory, or releases it to the pool that it came from.
class Allocation {
public:
    Allocation() = default;
    Allocation(Allocation&& other) noexcept;
    Allocation& operator=(Allocation other) noexcept;
    ~Allocation();
    /// Returns an allocation without memory, to test a pool's accounting at sizes that no device
    /// has.
    static Allocation imaginary(std::size_t size);

    const Buffer& buffer() const noexcept { return state_.buffer; }
    void* svm() const noexcept { return state_.svm; }
    /// Returns the bytes that were asked for. A pool may have given more.
    std::size_t size() const noexcept { return state_.size; }
    /// Returns null if the allocation is bound to no queue.
    const Queue& queue() const noexcept { return state_.queue; }

    /// Makes the memory's reuse and release wait for the commands of this in-order queue, and that
    /// queue wait for the previous one. A null queue unbinds, and then the host waits instead.
    void bind(const Queue& queue);

private:
    friend class Allocator;
    friend class MemoryPool;

    struct State {
        Buffer buffer;
        void* svm = nullptr;
        /// This is null for a buffer.
        Context svm_context;
        std::size_t size = 0;
        Queue queue;
        std::shared_ptr<MemoryPool> pool;
    };
    State state_;
};

class Allocator {
public:
    /// Creates buffers as OpenCL does, so a lack of memory may show only at their first use.
    static Allocator deferred(const Context& context, cl_mem_flags flags);
    /// Migrates each buffer to the queue's device at once, so that a lack of memory shows here.
    static Allocator immediate(const Queue& queue, cl_mem_flags flags);
    /// `queue` must be in-order, or null.
    static Allocator svm(const Context& context, cl_mem_flags flags, cl_uint alignment,
                         const Queue& queue);

    Allocation operator()(std::size_t size) const;

    /// Returns the queue that the allocations are bound to, which may be null.
    const Queue& queue() const noexcept { return queue_; }

private:
    enum class Kind { deferred, immediate, svm };

    Allocator(Kind kind, Context context, cl_mem_flags flags, cl_uint alignment, Queue queue);

    Kind kind_;
    Context context_;
    cl_mem_flags flags_;
    cl_uint alignment_;
    Queue queue_;
};

}  // namespace anycl::runtime
