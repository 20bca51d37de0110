#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <anycl/event.hpp>

namespace anycl {

/// Device memory that Queue::map() has mapped for the host. The destructor enqueues the unmapping.
class Mapping {
public:
    Mapping() = default;
    Mapping(Mapping&& other) noexcept;
    Mapping& operator=(Mapping other) noexcept;
    ~Mapping();

    /// Returns the host address, or null once the memory is unmapped.
    void* raw() const noexcept { return state_.data; }
    /// Returns the size in bytes.
    std::size_t size() const noexcept { return state_.size; }
    /// These return the bytes from one row or slice of an image to the next.
    std::size_t row_pitch() const noexcept { return state_.row_pitch; }
    std::size_t slice_pitch() const noexcept { return state_.slice_pitch; }
    /// Returns the map's event. After a non-blocking map, wait for it before touching the memory.
    const Event& event() const noexcept { return state_.event; }

    template <typename Element>
    std::span<Element> as() const& {
        return {static_cast<Element*>(raw()), size() / sizeof(Element)};
    }
    /// A temporary mapping gives no span, because the span would outlast it.
    template <typename Element>
    void as() const&& = delete;

    /// Unmaps now, for a caller that needs the event or the error.
    Event unmap(WaitList after = {});

private:
    friend class Queue;

    struct State {
        void* data = nullptr;
        std::size_t size = 0;
        std::size_t row_pitch = 0;
        std::size_t slice_pitch = 0;
        Event event;
        /// This function also keeps the queue and the memory alive.
        std::function<Event(void* data, WaitList after)> unmap;
    };
    State state_;
};

}  // namespace anycl
