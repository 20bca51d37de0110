// What the engine keeps for each context, device and queue. An array reaches all of it through its
// placement: PlacementState -> Stream -> DeviceState -> ContextState.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include <anycl/array/array.hpp>
#include <anycl/program.hpp>

#include "array/cache_key.hpp"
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
    /// For each buffer or SVM allocation that a user holds, the byte ranges that arrays have been
    /// made over. The key is the Storage's identity.
    std::unordered_map<const void*, std::weak_ptr<Regions>> regions;
    /// An event adds a third to the cost of a launch on a GPU. So kernels are launched without
    /// events, until a second queue or a user's event appears, or somebody asks for one.
    bool needs_events = false;
    bool has_stream = false;
};

/// The size of each kernel cache. Past it, the least recently used entry is evicted.
inline constexpr std::size_t max_cached_kernels = 4096;

struct ProgramSource {
    /// The build puts prelude.cl before this text.
    std::string text;
    std::vector<std::string> kernels;
    std::string options = {};
};

struct CompiledProgram {
    /// They are in the order of ProgramSource::kernels.
    std::vector<Kernel> kernels;
    /// The largest power of two that all the kernels take as a work-group size.
    std::int64_t max_group_size = 1;
};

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
    CompiledProgram build(const ProgramSource& source) const;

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

private:
    std::shared_ptr<const CompiledProgram> find(const CacheKey& key);
    std::shared_ptr<const CompiledProgram> insert(const CacheKey& key, CompiledProgram compiled);

    LruCache<CacheKey, std::shared_ptr<const CompiledProgram>, CacheKey::Hash> programs_{
        max_cached_kernels};
};

/// A command queue, with the state of its device. All arrays on one queue share a Stream.
class Stream {
public:
    Stream(const Queue& queue, std::shared_ptr<DeviceState> device_state);
    static std::shared_ptr<const Stream> of(const Queue& queue);

    const Queue& queue() const { return timeline_->queue; }
    DeviceState& device_state() const { return *device_state_; }
    const DeviceTraits& traits() const { return device_state_->traits; }
    bool is_in_order() const { return timeline_->is_in_order; }
    const std::shared_ptr<const Timeline>& timeline() const { return timeline_; }

private:
    std::shared_ptr<const Timeline> timeline_;
    std::shared_ptr<DeviceState> device_state_;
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

private:
    std::shared_ptr<ContextState> context_state_;
    std::shared_ptr<const Stream> stream_;
};

inline const Stream& stream_of(const Placement& placement) { return placement.state().stream(); }
inline DeviceState& device_state_of(const Placement& placement) {
    return stream_of(placement).device_state();
}

}  // namespace anycl::engine
