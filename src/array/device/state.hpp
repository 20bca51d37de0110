// What the engine keeps for each context, device and queue. An array reaches all of it through its
// placement: PlacementState -> Stream -> DeviceState -> ContextState.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include <anycl/array/array.hpp>
#include <anycl/program.hpp>

#include "array/cache_key.hpp"
#include "array/device/arrival_counters.hpp"
#include "array/device/program_build.hpp"
#include "array/device/traits.hpp"
#include "array/lru_cache.hpp"
#include "array/memory/failure_tracker.hpp"
#include "array/memory/pool.hpp"
#include "array/memory/staging.hpp"

namespace anycl::engine {

/// The memory pool and the lock that all arrays of one context share.
class ContextState {
public:
    explicit ContextState(const Context& shared_context);
    static std::shared_ptr<ContextState> of(const Context& context);

    /// The lock is held from finding a command's hazards until it is recorded, and never during a
    /// wait.
    std::unique_lock<std::recursive_mutex> lock();

    const Context context;
    /// The mutex is recursive, as a driver may run the user's callback inside an enqueue.
    std::recursive_mutex mutex;
    Pool pool;
    FailureTracker failure_tracker;
    /// This has a lock of its own.
    PendingWork pending_work;
    /// For each buffer or SVM allocation that a user holds, the byte ranges that arrays have been
    /// made over. The key is the Storage's identity.
    std::unordered_map<const void*, std::weak_ptr<Regions>> regions;
    /// An event adds a third to the cost of a launch on a GPU. So kernels are launched without
    /// events, until a second queue or a user's event appears, or somebody asks for one.
    bool needs_events = false;
    bool has_stream = false;
    /// The number of kernels that the engine has launched, which tests of fusion read.
    std::int64_t launch_count = 0;
};

/// The size of each kernel cache. Past it, the least recently used entry is evicted.
inline constexpr std::size_t max_cached_kernels = 4096;

/// The traits and the cache of compiled programs for one device in one context.
class DeviceState {
public:
    DeviceState(std::shared_ptr<ContextState> shared_context_state, Device shared_device);

    /// Returns the cached program, and on a miss builds the source that `make_source()` returns.
    template <typename MakeSource>
    std::shared_ptr<const CompiledProgram> program(const CacheKey& key,
                                                   const MakeSource& make_source) {
        return cached(key, [&] { return build(make_source()); });
    }
    /// Returns the cached program, and on a miss caches what `make_program()` builds.
    template <typename MakeProgram>
    std::shared_ptr<const CompiledProgram> cached(const CacheKey& key,
                                                  const MakeProgram& make_program) {
        auto compiled = find(key);
        return compiled ? compiled : insert(key, make_program());
    }
    /// Returns the program, or null while the caller should use a slower fallback that needs no
    /// build. `work` is about the number of elements times the operations on each.
    ///
    /// The program is built at once if this work is large, or if an earlier run has left it on
    /// disk. Otherwise the work adds up until it repays a build in the background, and further
    /// until it repays waiting for that build. If the build fails, the result stays null. The
    /// fallback must give the same bits, because the moment of the change depends on the background
    /// thread.
    template <typename MakeSource>
    std::shared_ptr<const CompiledProgram> program_if_ready(const CacheKey& key, std::int64_t work,
                                                            const MakeSource& make_source) {
        auto compiled = find(key);
        return compiled ? compiled : build_if_due(key, work, std::cref(make_source));
    }
    CompiledProgram build(const ProgramSource& source) const;

    /// Returns the kernel, or if an argument is shared virtual memory, a twin for that pattern of
    /// arguments. NVIDIA's driver refuses a buffer for a parameter that once had an SVM pointer.
    /// The caller holds the context's lock for as long as it uses the result.
    const Kernel& kernel_for(const Kernel& kernel, std::span<const Argument> arguments);
    const Kernel& kernel_for(Kernel&&, std::span<const Argument>) = delete;

    /// Refuses a type that the device lacks.
    void require(DType dtype) const;
    /// Returns the type, or with a warning its single-precision form if the device lacks float64.
    /// This serves types that promotion chose. One that the user asked for goes to require().
    DType demote_if_unsupported(DType dtype) const;

    const std::shared_ptr<ContextState> context_state;
    const Device device;
    const DeviceTraits traits;
    Staging staging;
    /// The result of group_version(), or -1 before its first call.
    std::atomic<int> group_version = -1;
    /// A launch has at most 2^launch_bits work-items. ROCm, for one, counts them in 32 bits.
    int launch_bits = 31;
    /// program_if_ready() builds so many more programs at once, whatever their work.
    std::atomic<std::int64_t> eager_builds;
    /// With ANYCL_INTERPRETER=0, this is the number of eager builds.
    static constexpr std::int64_t all_builds = std::numeric_limits<std::int64_t>::max();

private:
    /// A program that program_if_ready() was asked for, and has not yet returned.
    struct PostponedProgram {
        /// The work that the fallback has done.
        std::int64_t work = 0;
        std::shared_ptr<BackgroundBuild> build;
    };

    struct KernelForSvm {
        /// This keeps the handle in the key from being reused.
        Kernel original;
        Kernel twin;
    };

    std::shared_ptr<const CompiledProgram> build_if_due(
        const CacheKey& key, std::int64_t work, const std::function<ProgramSource()>& make_source);
    /// Returns the program's state from before the addition.
    PostponedProgram add_work(const CacheKey& key, std::int64_t work);
    /// Returns the program's build, which is this one unless it already has another.
    std::shared_ptr<BackgroundBuild> adopt(const CacheKey& key, ProgramBuild build);
    std::shared_ptr<const CompiledProgram> find(const CacheKey& key);
    std::shared_ptr<const CompiledProgram> insert(const CacheKey& key, CompiledProgram compiled);

    LruCache<CacheKey, std::shared_ptr<const CompiledProgram>, CacheKey::Hash> programs_{
        max_cached_kernels};
    LruCache<CacheKey, PostponedProgram, CacheKey::Hash> postponed_{max_cached_kernels};
    LruCache<CacheKey, KernelForSvm, CacheKey::Hash> kernels_for_svm_{max_cached_kernels};
};

/// A command queue, with the state of its device. All arrays on one queue share a Stream.
class Stream {
public:
    Stream(const Queue& queue, std::shared_ptr<DeviceState> device_state);
    static std::shared_ptr<const Stream> of(const Queue& queue);

    const Queue& queue() const { return timeline_->queue; }
    const Buffer& arrival_counters() const {
        return arrival_counters_.buffer(device_state_->context_state->context);
    }
    DeviceState& device_state() const { return *device_state_; }
    const DeviceTraits& traits() const { return device_state_->traits; }
    bool is_in_order() const { return timeline_->is_in_order; }
    const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }
    /// Whether operations may wait to be fused. A queue that profiles must show each of them.
    bool defers() const { return defers_; }
    /// This needs the PendingWork::Lock.
    Backlog& backlog() const { return backlog_; }

private:
    mutable ArrivalCounters arrival_counters_;
    std::shared_ptr<const Timeline> timeline_;
    std::shared_ptr<DeviceState> device_state_;
    bool defers_;
    mutable Backlog backlog_;
};

/// The stream and the allocator behind a Placement. The Python bindings derive from it, to call a
/// user's allocator.
class PlacementState {
public:
    /// Without a stream, arrays can be viewed and hand out their buffer, but not be computed on.
    PlacementState(std::shared_ptr<ContextState> context_state,
                   std::shared_ptr<const Stream> stream);
    PlacementState(const PlacementState&) = delete;
    PlacementState& operator=(const PlacementState&) = delete;
    virtual ~PlacementState() = default;

    const std::shared_ptr<ContextState>& context_state() const { return context_state_; }
    bool has_stream() const { return stream_ != nullptr; }
    const Stream& stream() const;

    virtual std::shared_ptr<Storage> allocate(std::int64_t size) const;
    /// Whether allocate() takes from the context's pool, and so may be left out or put off.
    virtual bool uses_pool() const { return true; }

private:
    std::shared_ptr<ContextState> context_state_;
    std::shared_ptr<const Stream> stream_;
};

inline const Stream& stream_of(const Placement& placement) { return placement.state().stream(); }
inline DeviceState& device_state_of(const Placement& placement) {
    return stream_of(placement).device_state();
}

/// Enqueues the deferred work of every queue that has arrays, and flushes those queues.
void flush_all_streams();

}  // namespace anycl::engine
