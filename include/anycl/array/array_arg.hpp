// The types by which most of NumPy's functions take their first argument.
//
// Argument-dependent lookup finds anycl::dot() wherever a program calls `dot(a, b)` on arrays. If
// the program has a `dot` of its own, that one must still be called. A function that needs a
// conversion loses to one that needs none, so the library's functions ask for one.
#pragma once

#include <initializer_list>
#include <utility>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl {

/// Any Array converts to this, and shares its elements with it.
struct ArrayArg : Array {
    ArrayArg(const Array& array) : Array(array) {}
};

/// A vector of arrays, or arrays in braces, convert to this.
struct ArrayListArg : std::vector<Array> {
    ArrayListArg(std::initializer_list<Array> arrays) : std::vector<Array>(arrays) {}
    template <std::derived_from<Array> Element>
    ArrayListArg(const std::vector<Element>& arrays)
        : std::vector<Array>(arrays.begin(), arrays.end()) {}
};

}  // namespace anycl
