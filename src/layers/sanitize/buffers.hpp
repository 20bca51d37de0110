// Creates memory objects, with guard zones where they fit, and keeps the zones from the program.
#pragma once

#include <atomic>

#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

class Buffers {
public:
    explicit Buffers(State& state) : state_(state) {}

    /// Forwards a call that creates a memory object. Returns its record, or null if it failed.
    std::shared_ptr<Memory> create(Call& call, PlaceId place);
    /// Forwards clGetMemObjectInfo, or answers as the driver would have without
    /// zones.
    void describe(Call& call);
    /// Keeps the last few small buffers that are gone from the driver. A stale handle then neither
    /// crashes the program nor comes to mean a new buffer. It must precede the last release.
    void quarantine(Memory& memory);
    void end_quarantine(const Context& context);
    /// Lets go of what was held for a memory object that is gone.
    void dispose(Memory& memory);

private:
    void create_buffer(Call& call, Memory& memory);
    static void create_in_guarded(Call& call, Memory& memory, const Memory& parent);
    void excuse_refused_image(const Call& call);
    void add_allocation(const Call& call, Memory& memory, PlaceId place);

    State& state_;
    std::deque<std::pair<const Context*, GuardedBuffer>> quarantine_;
    std::atomic<std::uint64_t> buffer_count_{0};
    std::atomic<std::uint64_t> image_count_{0};
};

}  // namespace anycl::layers::sanitize
