// An array on a device, with its views and transfers.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <anycl/array/dims.hpp>
#include <anycl/array/error.hpp>
#include <anycl/array/scalar.hpp>
#include <anycl/kernel.hpp>

namespace anycl {

namespace engine {
class PlacementState;
class Storage;
}  // namespace engine

/// Where an array's commands run and its memory comes from. Pass a Queue for one.
/// A result has the placement of its first operand that has a queue.
class Placement {
public:
    Placement() = default;
    Placement(const Queue& queue);
    explicit Placement(std::shared_ptr<const engine::PlacementState> state)
        : state_(std::move(state)) {}

    const Queue& queue() const;
    const engine::PlacementState& state() const;

private:
    std::shared_ptr<const engine::PlacementState> state_;
};
/// This is the name that release 0.1 has for it.
using Home = Placement;

class Array;
class Index;
class Operand;

/// A strided view of device memory. A copy of the object shares the elements; copy() does not.
/// Operations are enqueued and return at once. They take effect in the order of the calls, also
/// between queues, and threads may share arrays.
class Array {
public:
    Array() = default;
    /// The elements are undefined.
    Array(const Placement& placement, const Shape& shape, DType dtype, Order order = Order::c);
    /// A view of a buffer, with `offset` and `strides` in bytes.
    Array(const Placement& placement, const Buffer& buffer, const Shape& shape, DType dtype,
          std::int64_t offset = 0, const std::optional<Strides>& strides = {});
    Array(Placement placement, std::shared_ptr<engine::Storage> storage, const Shape& shape,
          DType dtype, std::int64_t offset, const Strides& strides);

    Array(const Array&) = default;
    Array(Array&&) = default;
    /// Only a variable can be assigned, as `a[0] = b` would change no element. That is
    /// `a[0].assign(b)`, or set().
    Array& operator=(const Array&) & = default;
    Array& operator=(Array&&) & = default;
    ~Array() = default;

    const Placement& placement() const { return placement_; }
    const Queue& queue() const { return placement_.queue(); }
    DType dtype() const { return dtype_; }
    const Shape& shape() const { return shape_; }
    const Strides& strides() const { return strides_; }
    /// Of the first element in the buffer, in bytes.
    std::int64_t offset() const { return offset_; }
    std::size_t ndim() const { return shape_.size(); }
    std::int64_t size() const { return size_; }
    std::int64_t nbytes() const { return size_ * dtype_.size(); }
    bool is_contiguous(Order order = Order::c) const;

    /// For commands of your own. Memory that was handed out is never recycled.
    /// Null for an array without memory.
    const Buffer& buffer() const;
    const std::shared_ptr<engine::Storage>& storage() const { return storage_; }
    /// An array can be passed to a kernel, if it is contiguous and starts its buffer.
    operator Argument() const;

    /// The writes to this memory that may be unfinished. Commands of your own wait for these.
    std::vector<Event> events() const;
    /// Makes later operations on this memory wait for a command of your own.
    void add_event(const Event& event) const;
    /// Waits for events().
    void finish() const;

    // Views. reshape() and ravel() copy where the strides allow no view.

    Array with_placement(Placement placement) const;
    /// One size may be -1.
    Array reshape(const Shape& shape, Order order = Order::c) const;
    Array ravel(Order order = Order::c) const { return reshape(size_, order); }
    Array transpose() const;
    Array transpose(const Axes& axes) const;
    Array broadcast_to(const Shape& shape) const;
    /// The same bytes as another type.
    Array view(DType dtype) const;
    /// Any view that stays inside the memory. `shift` is added to the offset.
    Array as_strided(const Shape& shape, const Strides& strides, std::int64_t shift = 0) const;
    Array real() const;
    /// Zeros, unless the array is complex.
    Array imag() const;

    /// Like operator[], but always a view, so it takes no arrays.
    Array slice(std::span<const Index> indices) const;
    Array slice(std::initializer_list<Index> indices) const;
    Array slice(const Index& index) const;

    /// `a[{2, Slice{1, -1}}]`. With an array among the indices the result is a copy, else a view.
    Array operator[](const Index& index) const;
    Array operator[](std::initializer_list<Index> indices) const;
    Array get(std::span<const Index> indices) const;
    void set(std::span<const Index> indices, const Operand& value) const;
    void set(std::initializer_list<Index> indices, const Operand& value) const;

    // Copies. Without an order, the result has this array's.

    Array copy(std::optional<Order> order = {}) const { return astype(dtype_, order); }
    Array astype(DType dtype, std::optional<Order> order = {}) const;
    /// This array if it is contiguous, else a copy that is.
    Array contiguous(Order order = Order::c) const;
    /// Broadcasts and converts `value`, which may overlap this array.
    void assign(const Operand& value) const;

    // Transfers. The host's memory is contiguous in `order`. If a transfer does not block, that
    // memory must stay alive and untouched until the event completes.

    Event read(HostMemory to, Order order = Order::c, bool blocking = true) const;
    Event write(ConstHostMemory from, Order order = Order::c, bool blocking = true) const;

    /// The elements in C's order, converted.
    template <typename Element>
    std::vector<Element> to_vector() const {
        if constexpr (std::same_as<Element, bool>) {
            const auto bytes = astype(DType::boolean).template to_vector<std::uint8_t>();
            return {bytes.begin(), bytes.end()};
        } else {
            std::vector<Element> elements(static_cast<std::size_t>(size_));
            (dtype_ == dtype_of<Element> ? *this : astype(dtype_of<Element>)).read(elements);
            return elements;
        }
    }
    /// The only element.
    Scalar item() const;

    // These are the names that release 0.1 has for placement() and with_placement().

    const Placement& home() const { return placement_; }
    Array with_home(Placement placement) const { return with_placement(std::move(placement)); }

private:
    /// A view that is known to stay inside the memory.
    Array unchecked_view(const Shape& shape, const Strides& strides, std::int64_t shift) const;

    Placement placement_;
    std::shared_ptr<engine::Storage> storage_;
    DType dtype_;
    std::int64_t offset_ = 0;
    std::int64_t size_ = 0;
    Shape shape_;
    Strides strides_;
};

/// An array or a number, as a parameter. It must not outlast the array.
class Operand {
public:
    Operand() = default;
    Operand(const Array& array) : array_(&array) {}
    template <typename Number>
        requires std::convertible_to<Number, Scalar>
    Operand(const Number& number) : scalar_(number) {}

    /// Null for a number.
    const Array* array() const { return array_; }
    const Scalar& scalar() const { return scalar_; }
    DType dtype() const { return array_ ? array_->dtype() : scalar_.dtype(); }
    bool is_weak() const { return !array_ && scalar_.is_weak(); }

private:
    const Array* array_ = nullptr;
    Scalar scalar_;
};

/// Python's `start:stop:step`. `Slice{}` is everything.
struct Slice {
    std::optional<std::int64_t> start = {};
    std::optional<std::int64_t> stop = {};
    std::int64_t step = 1;

    struct Run {
        std::int64_t start;
        std::int64_t step;
        std::int64_t count;
    };
    /// The positions that it picks out of `size`.
    Run in(std::int64_t size) const;
};
struct Ellipsis {};
struct NewAxis {};

/// A position, a Slice, Ellipsis, NewAxis, an array of positions or a mask.
/// It must not outlast the array.
class Index {
public:
    using Value = std::variant<std::int64_t, Slice, Ellipsis, NewAxis, const Array*>;

    Index() = default;
    template <std::integral Position>
    Index(Position position) : value_(static_cast<std::int64_t>(position)) {}
    Index(Slice slice) : value_(slice) {}
    Index(Ellipsis ellipsis) : value_(ellipsis) {}
    Index(NewAxis axis) : value_(axis) {}
    Index(const Array& array) : value_(&array) {}

    /// Null unless it is of this kind.
    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&value_);
    }

private:
    Value value_;
};

}  // namespace anycl
