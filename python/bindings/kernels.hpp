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
    /// A kernel that had an SVM argument is not reused, as a driver may keep the stale pointer.
    bool has_had_svm = false;
};

struct KernelObject {
    std::shared_ptr<KernelState> state;
    /// The types from set_scalar_arg_dtypes(). The list is empty if that was never called.
    std::vector<NumberType> declared;
    /// An optional function that expands the caller's arguments into those that the kernel gets.
    nb::object prepare;
    /// The objects given to set_arg(), by index. OpenCL retains them only once it has enqueued.
    nb::object pending;
};

}  // namespace anycl::python
