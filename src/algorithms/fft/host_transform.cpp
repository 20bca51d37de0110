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

/// Shared virtual memory is mapped only as a whole allocation, so it is copied instead.
void transform_copies(const AxisTransform& transform, const Array& input, const Array& output) {
    std::vector<std::byte> from(static_cast<std::size_t>(input.nbytes()));
    std::vector<std::byte> to(static_cast<std::size_t>(output.nbytes()));
    input.read(from);
    host_fft(transform, from, to);
    output.write(to);
}

void transform_mapped(const AxisTransform& transform, const Array& input, const Array& output) {
    MappedArray from(input, reading(input));
    MappedArray to(output, writing(output));
    // The later map is awaited first, so that one wait usually serves both.
    const HostMemory result = to.memory();
    const HostMemory values = from.memory();
    host_fft(transform, {values.data(), values.size()}, result);
    from.unmap();
    to.unmap();
}

}  // namespace

Array transform_on_host(const AxisTransform& transform, const Array& input) {
    Array output(input.placement(), transform.output_shape(), transform.output_type());
    if (input.storage()->svm() || output.storage()->svm()) {
        transform_copies(transform, input, output);
    } else {
        transform_mapped(transform, input, output);
    }
    return output;
}

}  // namespace anycl::engine
