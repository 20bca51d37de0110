// On a CPU the device's memory is the host's, so mapping it copies nothing. A host library then
// needs no plan, and is faster than kernels that were written for a GPU.
#include "algorithms/fft/axis_transform.hpp"
#include "array/binding_hooks.hpp"
#include "array/device/submit.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {
namespace {

/// Maps a contiguous array. The map and the unmap are ordered like any other commands on it.
class MappedArray {
public:
    MappedArray(const Array& array, Use use) : stream_(stream_of(array.placement())), use_(use) {
        const cl_map_flags flags = use.access == Access::read ? CL_MAP_READ : CL_MAP_WRITE;
        command_ = submit(stream_, {&use_, 1}, {}, [&](WaitList after) {
            mapping_ = stream_.queue().map(
                use_.storage->buffer(), flags, static_cast<std::size_t>(array.offset()),
                static_cast<std::size_t>(array.nbytes()), {.after = after, .blocking = false});
            return mapping_.event();
        });
    }
    MappedArray(const MappedArray&) = delete;
    MappedArray& operator=(const MappedArray&) = delete;
    ~MappedArray() {
        if (mapping_.raw()) runtime::if_known([this] { return unmap(); });
    }

    /// Waits for the map, and throws if it or the array's producer failed.
    HostMemory memory() const {
        binding_hooks.wait({command_->event()});
        ContextState& context_state = *stream_.device_state().context_state;
        const auto lock = context_state.lock();
        context_state.failure_tracker.require_success(Commands{command_});
        return {mapping_.raw(), mapping_.size()};
    }

    std::shared_ptr<const Command> unmap() {
        // A read need not wait for another read, so the map is named too.
        return submit(stream_, {&use_, 1}, {}, [&](WaitList after) {
            std::vector<Event> events(after.events().begin(), after.events().end());
            events.push_back(mapping_.event());
            return mapping_.unmap(events);
        });
    }

private:
    const Stream& stream_;
    Use use_;
    Mapping mapping_;
    std::shared_ptr<const Command> command_;
};

bool is_mappable(const Array& array) {
    const Storage& storage = *array.storage();
    const PendingWork::Lock lock(storage.context_state().pending_work);
    if (!storage.is_lent()) return true;
    constexpr cl_mem_flags unreadable = CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY;
    return !storage.svm() && (storage.buffer().info<CL_MEM_FLAGS>() & unreadable) == 0;
}

/// Unlike a user's allocator, the pool always gives a buffer that can be mapped.
Array mappable_array(const Placement& placement, const Shape& shape, DType dtype) {
    return scratch(placement, shape.product(), dtype).reshape(shape);
}

}  // namespace

Array transform_on_host(const AxisTransform& transform, const Array& input) {
    const Placement& placement = input.placement();
    Array source = input;
    if (!is_mappable(input)) {
        source = mappable_array(placement, input.shape(), input.dtype());
        source.assign(input);
    }
    const Array output =
        mappable_array(placement, transform.output_shape(), transform.output_type());

    MappedArray from(source, reading(source));
    MappedArray to(output, writing(output));
    host_fft(transform, {from.memory().data(), static_cast<std::size_t>(source.nbytes())},
             to.memory());
    from.unmap();
    to.unmap();
    return placement.state().uses_pool() ? output : output.copy();
}

}  // namespace anycl::engine
