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

/// The queue on which an array's commands run, and the source of its memory. A Queue converts to
/// it. A result has the placement of its first operand that has a queue.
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
/// This is its former name.
using Home = Placement;

class Array;
class Index;
class Operand;

/// A strided view of device memory. Copying the object shares the elements, and copy() duplicates
/// them. Operations return at once, and many are deferred, to be fused when a result is needed.
/// They take effect in the order of the calls, also between queues, and threads may share arrays.
class Array {
public:
    Array() = default;
    /// Allocates an array whose elements are undefined.
    Array(const Placement& placement, const Shape& shape, DType dtype, Order order = Order::c);
    /// Makes a view of a buffer, with `offset` and `strides` in bytes.
    Array(const Placement& placement, const Buffer& buffer, const Shape& shape, DType dtype,
          std::int64_t offset = 0, const std::optional<Strides>& strides = {});
    Array(Placement placement, std::shared_ptr<engine::Storage> storage, const Shape& shape,
          DType dtype, std::int64_t offset, const Strides& strides);

    Array(const Array&) = default;
    Array(Array&&) = default;
    /// Only a variable can be assigned, as `a[0] = b` would change no element. To write elements,
    /// call `a[0].assign(b)` or set().
    Array& operator=(const Array&) & = default;
    Array& operator=(Array&&) & = default;
    ~Array() = default;

    const Placement& placement() const { return placement_; }
    const Queue& queue() const { return placement_.queue(); }
    DType dtype() const { return dtype_; }
    const Shape& shape() const { return shape_; }
    const Strides& strides() const { return strides_; }
    /// Returns the position of the first element in the buffer, in bytes.
    std::int64_t offset() const { return offset_; }
    std::size_t ndim() const { return shape_.size(); }
    std::int64_t size() const { return size_; }
    std::int64_t nbytes() const { return size_ * dtype_.size(); }
    bool is_contiguous(Order order = Order::c) const;

    /// Returns the buffer for commands of your own, or a null one if the array has no memory. The
    /// pool never reuses a buffer that was handed out.
    const Buffer& buffer() const;
    const std::shared_ptr<engine::Storage>& storage() const { return storage_; }
    /// An array can be passed to a kernel, if it is contiguous and its offset is 0.
    operator Argument() const;

    /// Returns the writes to this memory that may be unfinished. Commands of your own must wait for
    /// them.
    std::vector<Event> events() const;
    /// Makes later operations on this memory wait for a command of your own.
    void add_event(const Event& event) const;
    /// Waits for events().
    void finish() const;

    // These return views, except that reshape() and ravel() copy where the strides allow no view.

    Array with_placement(Placement placement) const;
    /// One size may be -1, and is then inferred.
    Array reshape(const Shape& shape, Order order = Order::c) const;
    Array ravel(Order order = Order::c) const { return reshape(size_, order); }
    Array transpose() const;
    Array transpose(const Axes& axes) const;
    Array broadcast_to(const Shape& shape) const;
    /// Reinterprets the bytes as another type.
    Array view(DType dtype) const;
    /// Returns a view with any strides, which must stay inside the memory. `shift` is added to the
    /// offset.
    Array as_strided(const Shape& shape, const Strides& strides, std::int64_t shift = 0) const;
    Array real() const;
    /// Returns a view of the imaginary parts, or zeros if the array is not complex.
    Array imag() const;

    /// Indexes as operator[] does, but always returns a view, so no index may be an array.
    Array slice(std::span<const Index> indices) const;
    Array slice(std::initializer_list<Index> indices) const;
    Array slice(const Index& index) const;

    /// Indexes as NumPy does: `a[{2, Slice{1, -1}}]`. The result is a copy if an array is among the
    /// indices, and otherwise a view.
    Array operator[](const Index& index) const;
    Array operator[](std::initializer_list<Index> indices) const;
    Array get(std::span<const Index> indices) const;
    void set(std::span<const Index> indices, const Operand& value) const;
    void set(std::initializer_list<Index> indices, const Operand& value) const;

    // These return copies. Without an order, a copy keeps the layout of this array.

    Array copy(std::optional<Order> order = {}) const { return astype(dtype_, order); }
    Array astype(DType dtype, std::optional<Order> order = {}) const;
    /// Returns this array if it is contiguous, and otherwise a contiguous copy.
    Array contiguous(Order order = Order::c) const;
    /// Sets the elements to `value`, which is broadcast and cast, and may overlap this array.
    void assign(const Operand& value) const;

    // These transfer to and from host memory that is contiguous in `order`. If a transfer does not
    // block, that memory must stay alive and untouched until the event completes.

    Event read(HostMemory to, Order order = Order::c, bool blocking = true) const;
    Event write(ConstHostMemory from, Order order = Order::c, bool blocking = true) const;

    /// Returns the elements in C order, cast to `Element`.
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
    /// Returns the only element.
    Scalar item() const;

    // These are the former names of placement() and with_placement().

    const Placement& home() const { return placement_; }
    Array with_home(Placement placement) const { return with_placement(std::move(placement)); }

private:
    /// Makes a view that the caller knows to stay inside the memory.
    Array unchecked_view(const Shape& shape, const Strides& strides, std::int64_t shift) const;

    Placement placement_;
    std::shared_ptr<engine::Storage> storage_;
    DType dtype_;
    std::int64_t offset_ = 0;
    std::int64_t size_ = 0;
    Shape shape_;
    Strides strides_;
};

/// A function argument that is an array or a scalar. It refers to the array, and must not outlive
/// it.
class Operand {
public:
    Operand() = default;
    Operand(const Array& array) : array_(&array) {}
    template <typename Number>
        requires std::convertible_to<Number, Scalar>
    Operand(const Number& number) : scalar_(number) {}

    /// Returns null if the operand is a scalar.
    const Array* array() const { return array_; }
    const Scalar& scalar() const { return scalar_; }
    DType dtype() const { return array_ ? array_->dtype() : scalar_.dtype(); }
    bool is_weak() const { return !array_ && scalar_.is_weak(); }

private:
    const Array* array_ = nullptr;
    Scalar scalar_;
};

/// Python's `start:stop:step`. `Slice{}` selects a whole axis.
struct Slice {
    std::optional<std::int64_t> start = {};
    std::optional<std::int64_t> stop = {};
    std::int64_t step = 1;

    struct Range {
        std::int64_t start;
        std::int64_t step;
        std::int64_t count;
    };
    /// This is its former name.
    using Run = Range;
    /// Returns the positions that the slice selects from an axis of this size.
    Range in(std::int64_t size) const;
};
struct Ellipsis {};
struct NewAxis {};

/// One item of a subscript: a position, a Slice, Ellipsis, NewAxis, an array of positions or a
/// mask. It refers to such an array, and must not outlive it.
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

    /// Returns null if the index is of another kind.
    template <typename Kind>
    const Kind* as() const {
        return std::get_if<Kind>(&value_);
    }

private:
    Value value_;
};

}  // namespace anycl
