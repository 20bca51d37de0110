#pragma once

#include <utility>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl {

/// An Array whose element type the compiler knows. It serves wherever an Array does.
template <typename Element>
class TypedArray : public Array {
public:
    /// The elements are undefined.
    TypedArray(const Placement& placement, const Shape& shape, Order order = Order::c)
        : Array(placement, shape, dtype_of<Element>, order) {}
    /// A view of `array`, which must have this type. astype() converts.
    TypedArray(Array array) : Array(std::move(array)) {
        if (dtype() == dtype_of<Element>) return;
        throw ArrayError(ArrayError::Kind::type, "expected an array of " +
                                                     dtype_of<Element>.name() +
                                                     ", but got one of " + dtype().name());
    }

    std::vector<Element> to_vector() const { return Array::to_vector<Element>(); }

    /// The only element.
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the same, but typed
    Element item() const {
        Element element;
        read({&element, sizeof element});
        return element;
    }
};

}  // namespace anycl
