// Python values as the arguments of a kernel.
#pragma once

#include <anycl/array/array.hpp>

#include "numbers.hpp"

namespace anycl::python {

/// What is known of one parameter.
struct Parameter {
    const Kernel& kernel;
    cl_uint index = 0;
    /// The type that the driver reports.
    NumberType type;
    /// The type from set_scalar_arg_dtypes(), which is a scalar type or unknown.
    NumberType declared;
};

/// Stands for an array's `base_data`, but lets the launch be ordered as the array itself would.
struct BaseData {
    Array array;
};

/// Holds what an Argument points to.
class ArgumentStorage {
public:
    ArgumentStorage() = default;
    ArgumentStorage(const ArgumentStorage&) = delete;
    ArgumentStorage& operator=(const ArgumentStorage&) = delete;
    ~ArgumentStorage() {
        if (has_view_) PyBuffer_Release(&view_);
    }

    /// Converts one argument, which is valid while this and `value` live. A value that does not
    /// suit the parameter is an Error that names both.
    Argument convert(const Parameter& parameter, nb::handle value);

private:
    Argument from_number(const Parameter& parameter, nb::handle value, NumberType type);
    Argument from_bytes(const Parameter& parameter, nb::handle value);

    // These members are left uninitialised, since clearing them would slow every launch.
    NumberBytes number_;
    Py_buffer view_;
    bool has_view_ = false;
};

}  // namespace anycl::python
