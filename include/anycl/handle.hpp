#pragma once

#include <memory>
#include <utility>

#include <anycl/info.hpp>

namespace anycl {

/// What a wrapper does with a raw handle.
enum class Ownership {
    /// The wrapper takes over the caller's reference.
    adopt,
    /// The wrapper adds a reference of its own.
    retain,
};

namespace detail {

/// Both functions do nothing in a child that was forked after a driver started.
template <typename Raw>
void retain(Raw raw) noexcept;
template <typename Raw>
void release(Raw raw) noexcept;

/// Holds references to the objects that an object was made from. A driver keeps a queue's context
/// alive by itself, but may refuse that context's handle once the program has released it.
template <typename Raw>
class Parents {
public:
    Parents() = default;
    explicit Parents(Raw child) noexcept;

private:
    std::shared_ptr<const void> references_;
};

/// An event stays a bare handle, as every launch makes one and a wait list is an array of them.
template <>
class Parents<cl_event> {
public:
    Parents() = default;
    explicit Parents(cl_event) noexcept {}
};

}  // namespace detail

/// Holds one reference to an OpenCL object, or is null. Copies refer to the same object. Unless the
/// object is an event, the handle also keeps alive what it was made from, such as its context.
template <typename Raw, detail::Subject About>
class Handle : detail::Parents<Raw> {
    using Parents = detail::Parents<Raw>;

public:
    Handle() = default;
    Handle(Raw raw, Ownership ownership) noexcept : Parents(raw), raw_(raw) {
        if (raw_ && ownership == Ownership::retain) detail::retain(raw_);
    }
    Handle(const Handle& other) noexcept : Parents(other), raw_(other.raw_) {
        if (raw_) detail::retain(raw_);
    }
    Handle(Handle&& other) noexcept
        : Parents(static_cast<Parents&&>(other)), raw_(other.detach()) {}
    Handle& operator=(Handle other) noexcept {
        std::swap<Parents>(*this, other);
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Handle() {
        if (raw_) detail::release(raw_);
    }

    /// Returns the driver's own handle, which is valid while this reference lasts.
    const Raw& raw() const noexcept { return raw_; }
    /// Hands the reference to the caller, and leaves this wrapper null.
    [[nodiscard]] Raw detach() noexcept { return std::exchange(raw_, nullptr); }

    explicit operator bool() const noexcept { return raw_ != nullptr; }
    friend bool operator==(const Handle& a, const Handle& b) noexcept { return a.raw_ == b.raw_; }

    /// Returns the result of a query such as CL_DEVICE_NAME, in the query's own type. Handles in
    /// the result are not retained.
    template <cl_uint Query>
    auto info() const {
        return detail::info<About, Query>({raw_});
    }

private:
    Raw raw_ = nullptr;
};

}  // namespace anycl
