// What a context, a queue and a storage each keep of the deferred operations in pending_op.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>

#include "array/lru_cache.hpp"
#include "runtime/deferred_work.hpp"

namespace anycl::engine {

class PendingInput;
struct PendingOp;

/// The pending ops of one context, in the order of their calls.
class PendingWork {
public:
    /// The lock guards all that concerns pending ops, and comes before the context's own. It may be
    /// held while a kernel is built, so a thread waits for it without Python's lock.
    class Lock {
    public:
        /// This throws if the lock can never be had, as its thread is gone.
        explicit Lock(PendingWork& work);

    private:
        std::unique_lock<std::recursive_mutex> lock_;
        runtime::KeepDeferred keep_deferred_;
    };

    PendingOp* first() const { return first_; }
    std::int64_t op_count() const { return op_count_; }
    void append(PendingOp& op);
    void remove(PendingOp& op);

    /// Only inside a fused function does an op on lent memory wait.
    std::int64_t readers_of_lent_memory = 0;
    /// These two are the memory of is_one_variant_too_many().
    LruCache<std::uint64_t, bool> long_graphs{1024};
    LruCache<std::uint64_t, std::int64_t> variants_in_family{256};

private:
    std::recursive_mutex mutex_;
    PendingOp* first_ = nullptr;
    PendingOp* last_ = nullptr;
    std::int64_t op_count_ = 0;
    std::uint64_t last_serial_ = 0;
};

/// Decides when a queue has so many pending ops that they must be enqueued.
///
/// A fixed limit would cut a long loop at another point of its body each time, and each cut makes
/// new kernels. So the cut is made early if the latest ops are those that preceded an earlier cut.
class Backlog {
public:
    /// Notes the next op by a code for its kind, and returns whether to cut before it.
    bool is_full_before(std::uint8_t code);

    std::int64_t op_count = 0;

private:
    /// A history has the codes of eight ops in a row.
    std::uint64_t history_ = 0;
    std::array<std::uint64_t, 16> histories_at_cuts_{};
    std::size_t cut_count_ = 0;
};

/// A storage's place in the graph of pending ops.
struct PendingContents {
    /// The op that has yet to compute the contents.
    std::unique_ptr<PendingOp> producer;
    /// If the producer had to run and could not, each use of the contents throws this.
    std::exception_ptr failure;
    /// Whether a program has read the events, where PyOpenCL promises one for each later write.
    bool is_watched = false;
    PendingInput* first_reader = nullptr;
    std::int64_t reader_count = 0;
    /// A FusionPlan keeps the storage's position among its values here.
    std::uint32_t position_in_plan = 0;
};

}  // namespace anycl::engine
