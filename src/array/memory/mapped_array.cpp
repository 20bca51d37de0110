#include "array/memory/mapped_array.hpp"

#include "array/binding_hooks.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {

MappedArray::MappedArray(Array array, Access access)
    : array_(std::move(array)),
      stream_(stream_of(array_.placement())),
      use_{array_.storage().get(), access} {
    const cl_map_flags flags = access == Access::read ? CL_MAP_READ : CL_MAP_WRITE;
    command_ = submit(stream_, {&use_, 1}, {}, [&](WaitList after) {
        mapping_ = stream_.queue().map(
            use_.storage->buffer(), flags, static_cast<std::size_t>(array_.offset()),
            static_cast<std::size_t>(array_.nbytes()), {.after = after, .blocking = false});
        return mapping_.event();
    });
}

MappedArray::~MappedArray() {
    if (mapping_.raw()) runtime::if_known([this] { return unmap(); });
}

HostMemory MappedArray::memory() const {
    binding_hooks.wait({command_->event()});
    ContextState& context_state = *stream_.device_state().context_state;
    const auto lock = context_state.lock();
    context_state.failure_tracker.require_success(Commands{command_});
    return {mapping_.raw(), mapping_.size()};
}

std::shared_ptr<const Command> MappedArray::unmap() {
    // A read need not wait for another read, so the map is named too.
    return submit(stream_, {&use_, 1}, {}, [&](WaitList after) {
        std::vector<Event> events(after.events().begin(), after.events().end());
        events.push_back(mapping_.event());
        return mapping_.unmap(events);
    });
}

}  // namespace anycl::engine
