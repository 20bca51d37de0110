#pragma once

#include <utility>

#include <anycl/info.hpp>

namespace anycl {

/// What a wrapper does with a raw handle.
enum class Ownership {
    /// Takes over the caller's reference.
    adopt,
    /// Adds a reference of its own.
    retain,
};

namespace detail {

/// Both do nothing in a child that was forked after a driver started.
template <typename Raw>
void retain(Raw raw) noexcept;
template <typename Raw>
void release(Raw raw) noexcept;

}  // namespace detail

/// One reference to an OpenCL object, or null. Copies refer to the same object.
template <typename Raw, detail::Subject About>
class Handle {
public:
    Handle() = default;
    Handle(Raw raw, Ownership ownership) noexcept : raw_(raw) {
        if (raw_ && ownership == Ownership::retain) detail::retain(raw_);
    }
    Handle(const Handle& other) noexcept : Handle(other.raw_, Ownership::retain) {}
    Handle(Handle&& other) noexcept : raw_(other.detach()) {}
    Handle& operator=(Handle other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle() {
        if (raw_) detail::release(raw_);
    }

    /// The driver's own handle, valid while this reference lasts.
    const Raw& raw() const noexcept { return raw_; }
    /// Hands the reference to the caller, and becomes null.
    [[nodiscard]] Raw detach() noexcept { return std::exchange(raw_, nullptr); }

    explicit operator bool() const noexcept { return raw_ != nullptr; }
    friend bool operator==(const Handle&, const Handle&) = default;

    /// The answer to a query such as CL_DEVICE_NAME, in its own type. Handles in it are borrowed.
    template <cl_uint Query>
    auto info() const {
        return detail::info<About, Query>({raw_});
    }

private:
    Raw raw_ = nullptr;
};

}  // namespace anycl
