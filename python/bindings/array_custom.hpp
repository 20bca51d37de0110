// The parameters and arguments of user-defined kernels, from Python.
#pragma once

#include <deque>

#include "arrays.hpp"

namespace anycl::python {

/// From tuples of a C type, a name, whether it is an array, whether const, and a dtype or None.
KernelParameters parameters_from(nb::handle declared);

const char* route_name(engine::Route route);
/// The handles of its kernels, which the engine keeps alive.
nb::list kernel_addresses(const engine::CompiledProgram& compiled);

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

/// How the kernel would run with these arguments.
template <typename UserKernel>
const char* route_of(const UserKernel& kernel, const nb::tuple& objects) {
    return route_name(kernel.route_for(CustomArguments(objects)));
}

}  // namespace anycl::python
