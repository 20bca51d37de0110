#include "array/device/state.hpp"

#include <algorithm>

#include "array/binding_hooks.hpp"
#include "array/deferred/limits.hpp"
#include "array/deferred/scheduler.hpp"
#include "array/errors.hpp"
#include "discovery/host.hpp"
#include "discovery/settings.hpp"
#include "runtime/call.hpp"
#include "runtime/event.hpp"
#include "runtime/unfinished_work.hpp"

namespace anycl {
namespace engine {
namespace {

/// Streams outlive their arrays, so that the next array finds the kernels built.
constexpr std::size_t most_idle_streams = 16;

struct Registry {
    std::recursive_mutex mutex;
    std::vector<std::weak_ptr<ContextState>> context_state;
    std::vector<std::weak_ptr<DeviceState>> device_states;
    /// The most recently used stream comes last.
    std::vector<std::shared_ptr<const Stream>> streams;

    /// The registry is never destroyed, because the drivers may be gone at exit.
    static Registry& instance() {
        runtime::refuse_after_fork("Array");
        static auto& registry = *new Registry;
        return registry;
    }

    void drop_idle_streams(const ContextState& in_use) {
        auto idle = static_cast<std::size_t>(
            std::ranges::count(streams, 1, &std::shared_ptr<const Stream>::use_count));
        std::erase_if(streams, [&](const std::shared_ptr<const Stream>& stream) {
            if (stream.use_count() > 1) return false;
            // When a program moves on to another context, the old one's pool must not keep its
            // memory. That pool's events may also be the last references to the queue.
            if (ContextState& other = *stream->device_state().context_state; &other != &in_use) {
                const auto lock = other.lock();
                other.failure_tracker.update();
                other.pool.free_held();
            }
            return idle-- > most_idle_streams || runtime::is_last_reference(stream->queue());
        });
    }
};

template <typename Entry>
std::shared_ptr<Entry> find_or_add(std::vector<std::weak_ptr<Entry>>& entries, const auto& matches,
                                   const auto&... arguments) {
    std::erase_if(entries, [](const auto& entry) { return entry.expired(); });
    for (const auto& weak : entries) {
        if (auto entry = weak.lock(); entry && matches(*entry)) return entry;
    }
    auto entry = std::make_shared<Entry>(arguments...);
    entries.push_back(entry);
    return entry;
}

void require_success(WaitList events) {
    const cl_context context = events.events().front().info<CL_EVENT_CONTEXT>();
    std::shared_ptr<ContextState> context_state;
    {
        Registry& registry = Registry::instance();
        const std::scoped_lock lock(registry.mutex);
        for (const auto& weak : registry.context_state) {
            if (auto known = weak.lock(); known && known->context.raw() == context)
                context_state = known;
        }
    }
    if (!context_state) return;
    const auto lock = context_state->lock();
    context_state->failure_tracker.require_success(events);
}

void enqueue_deferred(cl_command_queue queue) {
    if (dispatch::is_forked_after_startup()) return;
    std::shared_ptr<const Stream> stream;
    {
        Registry& registry = Registry::instance();
        const std::scoped_lock lock(registry.mutex);
        for (const auto& known : registry.streams) {
            if (runtime::handle_of(known->queue()) == queue) stream = known;
        }
    }
    if (!stream) return;
    const PendingWork::Lock lock(stream->device_state().context_state->pending_work);
    enqueue_pending(*stream);
}

bool needs_float64(DType dtype) { return dtype.part() == DType::float64; }

}  // namespace

ContextState::ContextState(const Context& shared_context)
    : context(shared_context), pool(shared_context) {
    runtime::check_after_wait = require_success;
    runtime::deferred_work_hook = enqueue_deferred;
}

std::shared_ptr<ContextState> ContextState::of(const Context& context) {
    Registry& registry = Registry::instance();
    const std::scoped_lock lock(registry.mutex);
    return find_or_add(
        registry.context_state, [&](const ContextState& known) { return known.context == context; },
        context);
}

void flush_all_streams() {
    Registry& registry = Registry::instance();
    std::unique_lock lock(registry.mutex);
    const auto streams = registry.streams;
    lock.unlock();
    for (const auto& stream : streams) stream->queue().flush();
}

std::unique_lock<std::recursive_mutex> ContextState::lock() {
    runtime::refuse_after_fork("Array");
    return std::unique_lock(mutex);
}

DeviceState::DeviceState(std::shared_ptr<ContextState> shared_context_state, Device shared_device)
    : context_state(std::move(shared_context_state)),
      device(std::move(shared_device)),
      traits(device),
      eager_builds(discovery::Settings(discovery::obeyed_environment()).interpreter
                       ? traits.tuning.eager_builds
                       : all_builds) {}

void DeviceState::require(DType dtype) const {
    if (traits.has_float64 || !needs_float64(dtype)) return;
    refuse(ErrorKind::type, "the device '", traits.name, "' has no ", dtype.name(), "; use ",
           dtype == DType::float64 ? "float32" : "complex64");
}

DType DeviceState::demote_if_unsupported(DType dtype) const {
    if (traits.has_float64 || !needs_float64(dtype)) return dtype;
    const DType single = dtype == DType::float64 ? DType::float32 : DType::complex64;
    binding_hooks.warn_of_demotion(text::concat(dtype.name(), " becomes ", single.name(),
                                                ", as the device '", traits.name, "' has no ",
                                                dtype.name()));
    return single;
}

Stream::Stream(const Queue& queue, std::shared_ptr<DeviceState> device_state)
    : device_state_(std::move(device_state)) {
    static std::atomic<std::uint64_t> last_serial = 0;
    const auto properties = queue.info<CL_QUEUE_PROPERTIES>();
    // A device that can build no kernel says so at the call.
    defers_ = traits().has_int64 && (properties & CL_QUEUE_PROFILING_ENABLE) == 0 &&
              discovery::Settings(discovery::obeyed_environment()).fusion;
    timeline_ = std::make_shared<const Timeline>(
        Timeline{queue, (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, ++last_serial});
    ContextState& context_state = *device_state_->context_state;
    const auto lock = context_state.lock();
    // Events are also needed to order an out-of-order queue, and to carry a profiling queue's
    // times.
    context_state.needs_events |=
        context_state.has_stream || properties != 0 || !traits().uses_gpu_kernels;
    context_state.has_stream = true;
}

std::shared_ptr<const Stream> Stream::of(const Queue& queue) {
    Registry& registry = Registry::instance();
    const std::scoped_lock lock(registry.mutex);
    auto& streams = registry.streams;
    const auto found = std::ranges::find(streams, queue, &Stream::queue);
    if (found != streams.end()) {
        std::rotate(found, std::next(found), streams.end());
        return streams.back();
    }
    const auto context_state = ContextState::of(queue.context());
    const Device device = queue.device();
    const auto is_this_device = [&](const DeviceState& known) {
        return known.context_state == context_state && known.device == device;
    };
    auto device_state = find_or_add(registry.device_states, is_this_device, context_state, device);
    registry.drop_idle_streams(*context_state);
    return streams.emplace_back(std::make_shared<const Stream>(queue, std::move(device_state)));
}

PlacementState::PlacementState(std::shared_ptr<ContextState> context_state,
                               std::shared_ptr<const Stream> stream)
    : context_state_(std::move(context_state)), stream_(std::move(stream)) {}

const Stream& PlacementState::stream() const {
    if (!stream_) refuse(ErrorKind::value, "the array has no queue; give it one with with_queue()");
    return *stream_;
}

std::shared_ptr<Storage> PlacementState::allocate(std::int64_t size) const {
    if (stream_) return allocate_storage(*stream_, size);
    Block block{.size = size};
    if (size > 0) block.buffer = Buffer(context_state_->context, static_cast<std::size_t>(size));
    return std::make_shared<Storage>(context_state_, std::move(block), nullptr);
}

}  // namespace engine

Placement::Placement(const Queue& queue) {
    auto stream = engine::Stream::of(queue);
    state_ = std::make_shared<const engine::PlacementState>(stream->device_state().context_state,
                                                            std::move(stream));
}

const Queue& Placement::queue() const { return state().stream().queue(); }

const engine::PlacementState& Placement::state() const {
    if (!state_) engine::refuse(engine::ErrorKind::value, "the array is null");
    return *state_;
}

}  // namespace anycl
