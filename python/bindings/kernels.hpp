#pragma once

#include <memory>

#include "numbers.hpp"

namespace anycl::python {

/// A driver's kernel. It serves one Python object at a time, and may then serve the next one that
/// `program.name` makes, which spares that lookup all calls of the driver.
struct KernelState {
    explicit KernelState(Kernel made);

    Kernel kernel;
    /// Which arguments the present object has set. Any others are an earlier object's.
    std::vector<char> is_set;
    bool is_reused = false;
    /// Other code knows the handle, so it may set arguments, and the kernel is never reused.
    bool is_exported = false;
    /// It is then never reused either, lest a driver keep the pointer over a later buffer.
    bool has_had_svm = false;
};

struct KernelObject {
    std::shared_ptr<KernelState> state;
    /// From set_scalar_arg_dtypes(). Empty if it was never called.
    std::vector<NumberType> declared;
    /// Null, or a function from the caller's arguments to those that the kernel gets.
    nb::object prepare;
    /// What set_arg() was given, by position. OpenCL keeps it alive only once it is enqueued.
    nb::object pending;
};

}  // namespace anycl::python
