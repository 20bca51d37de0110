// The parameters and arguments of user-defined kernels, from Python.
#pragma once

#include <deque>

#include "arrays.hpp"

namespace anycl::python {

/// Converts a list of tuples (C type, name, is an array, is const, dtype or None).
KernelParameters parameters_from(nb::handle declared);

const char* code_path_name(engine::CodePath code_path);
/// Returns the handles of the program's kernels, which the engine keeps alive.
nb::list kernel_addresses(const engine::CompiledProgram& compiled);

/// Converts a call's arguments: arrays, scalars, buffers, and the bytes of vectors and structs.
class CustomArguments {
public:
    explicit CustomArguments(const nb::tuple& objects);

    operator std::span<const CustomArgument>() const { return arguments_; }

private:
    engine::SmallList<CustomArgument, 128> arguments_;
    /// The deque is made on demand, since even an empty one allocates.
    std::optional<std::deque<HostView>> views_;
};

/// Returns the name of the code path by which the kernel would run with these arguments.
template <typename UserKernel>
const char* code_path_of(const UserKernel& kernel, const nb::tuple& objects) {
    return code_path_name(kernel.code_path_for(CustomArguments(objects)));
}

}  // namespace anycl::python
