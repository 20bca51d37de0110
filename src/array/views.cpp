// The methods of Array that return views. Only one that must copy enqueues a command.
#include <anycl/array/creation.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

Shape reversed(Shape shape) {
    std::ranges::reverse(shape);
    return shape;
}

/// Replaces a size of -1 by the one that gives the shape as many elements as the array.
Shape completed(Shape shape, const Array& array) {
    const Shape given = shape;
    if (std::ranges::count(shape, -1) > 1)
        refuse(ErrorKind::value, "the shape ", given.to_string(),
               " has more than one unknown size");
    if (auto* unknown = std::ranges::find(shape, -1); unknown != shape.end()) {
        *unknown = 1;
        const std::int64_t known = checked_size(shape, array.dtype());
        if (known == 0)
            refuse(ErrorKind::value, "the unknown size of ", given.to_string(),
                   " cannot be inferred, as the other sizes multiply to 0");
        *unknown = array.size() / known;
    }
    if (checked_size(shape, array.dtype()) != array.size()) {
        refuse(ErrorKind::value, "cannot reshape an array of size ", array.size(),
               " into the shape ", given.to_string());
    }
    return shape;
}

}  // namespace

Array Array::unchecked_view(const Shape& shape, const Strides& strides, std::int64_t shift) const {
    Array view = *this;
    view.shape_ = shape;
    view.strides_ = strides;
    view.size_ = shape.product();
    if (view.size_ > 0) view.offset_ += shift;
    return view;
}

Array Array::as_strided(const Shape& shape, const Strides& strides, std::int64_t shift) const {
    return {placement_, storage_, shape, dtype_, offset_ + shift, strides};
}

Array Array::with_placement(Placement placement) const {
    if (placement.state().context_state() != placement_.state().context_state())
        refuse(ErrorKind::value, "the array and the queue belong to different contexts");
    Array view = *this;
    view.placement_ = std::move(placement);
    return view;
}

Array Array::reshape(const Shape& shape, Order order) const {
    const Shape sizes = completed(shape, *this);
    if (order == Order::fortran) return transpose().reshape(reversed(sizes)).transpose();
    const auto strides = strides_for_reshape(*this, sizes);
    return strides ? unchecked_view(sizes, *strides, 0) : copy(Order::c).reshape(sizes);
}

Array Array::transpose() const { return unchecked_view(reversed(shape_), reversed(strides_), 0); }

Array Array::transpose(const Axes& axes) const {
    Shape shape;
    Strides strides;
    AxisSet seen = 0;
    for (const std::int64_t given : axes) {
        const std::size_t axis = checked_axis(given, ndim());
        seen |= 1U << axis;
        shape.push_back(shape_[axis]);
        strides.push_back(strides_[axis]);
    }
    if (axes.size() != ndim() || seen != (1U << ndim()) - 1) {
        refuse(ErrorKind::value, "the axes ", axes.to_string(), " do not name each of the array's ",
               text::counted(ndim(), "dimension"), " once");
    }
    return unchecked_view(shape, strides, 0);
}

Array Array::broadcast_to(const Shape& shape) const {
    checked_size(shape, dtype_);
    require_broadcast(shape_, shape);
    Strides strides = Strides::filled(shape.size(), 0);
    for (std::size_t axis = 0; axis < ndim(); ++axis) {
        if (shape_[axis] != 1) strides[shape.size() - ndim() + axis] = strides_[axis];
    }
    return unchecked_view(shape, strides, 0);
}

Array Array::view(DType dtype) const {
    Shape shape = shape_;
    Strides strides = strides_;
    if (dtype.size() != dtype_.size()) {
        const std::size_t last = ndim() - 1;
        if (ndim() == 0 || (size_ > 0 && shape[last] != 1 && strides[last] != dtype_.size()))
            refuse(ErrorKind::value, "a type of another size needs a last axis that is contiguous");
        const std::int64_t bytes = shape[last] * dtype_.size();
        if (dtype.size() == 0 || bytes % dtype.size() != 0) {
            refuse(ErrorKind::value, "the last axis has ", bytes,
                   " bytes, which is not a multiple of ", dtype.size());
        }
        shape[last] = bytes / dtype.size();
        strides[last] = dtype.size();
    }
    return {placement_, storage_, shape, dtype, offset_, strides};
}

Array Array::real() const {
    Array view = *this;
    view.dtype_ = dtype_.part();
    return view;
}

Array Array::imag() const {
    if (dtype_.kind() != Kind::complex) return zeros(placement_, shape_, dtype_);
    return real().unchecked_view(shape_, strides_, dtype_.part().size());
}

}  // namespace anycl
