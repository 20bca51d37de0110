#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include <anycl/event.hpp>

namespace anycl {

/// Device memory that the host may touch, from Queue::map(). Its end enqueues the unmapping.
class Mapping {
public:
    Mapping() = default;
    Mapping(Mapping&& other) noexcept;
    Mapping& operator=(Mapping other) noexcept;
    ~Mapping();

    /// Null once it is unmapped.
    void* raw() const noexcept { return state_.data; }
    /// In bytes.
    std::size_t size() const noexcept { return state_.size; }
    /// The bytes from one row or slice of an image to the next.
    std::size_t row_pitch() const noexcept { return state_.row_pitch; }
    std::size_t slice_pitch() const noexcept { return state_.slice_pitch; }
    /// After a map that does not block, wait for this before touching the memory.
    const Event& event() const noexcept { return state_.event; }

    template <typename Element>
    std::span<Element> as() const& {
        return {static_cast<Element*>(raw()), size() / sizeof(Element)};
    }
    /// The span would outlast the mapping.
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
        /// Keeps the queue and the memory alive.
        std::function<Event(void* data, WaitList after)> unmap;
    };
    State state_;
};

}  // namespace anycl
