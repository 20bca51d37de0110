// The parameters and arguments of user-defined kernels, from Python.
#pragma once

#include <deque>

#include "arrays.hpp"

namespace anycl::python {

/// From tuples of a C type, a name, whether it is an array, and a dtype or None.
KernelParameters parameters_from(nb::handle declared);

/// Arrays, numbers, buffers, and anything with the bytes of a vector or a struct.
class CustomArguments {
public:
    explicit CustomArguments(const nb::tuple& objects);

    operator std::span<const CustomArgument>() const { return arguments_; }

private:
    engine::SmallList<CustomArgument, 128> arguments_;
    /// Made only if it is needed, as a deque allocates when it is empty too.
    std::optional<std::deque<HostView>> views_;
};

}  // namespace anycl::python
