// The one table through which the bindings call the Python package. They import none of its
// modules, and otherwise only use attributes of the objects that they are given.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>

#include <nanobind/nanobind.h>

namespace anycl::python {

namespace nb = nanobind;

/// A Python class or function that the package provides through `_core.set_hooks()`.
class Hook {
public:
    using Index = std::map<std::string_view, Hook*>;

    /// Adds the hook to `index` under its keyword in `set_hooks()`.
    Hook(Index& index, const char* name) : name_(name) { index.emplace(name, this); }
    Hook(const Hook&) = delete;
    Hook& operator=(const Hook&) = delete;

    /// The reference is never released, because daemon threads may outlive the module.
    void set(nb::handle object) { object_ = object.inc_ref(); }

    /// Raises RuntimeError if the package has not set the hook yet.
    nb::handle get() const {
        if (!object_) raise_unset();
        return object_;
    }

private:
    [[noreturn]] void raise_unset() const;

    const char* name_;
    nb::handle object_;
};

/// A hook that is a function of these parameters. The caller must hold the GIL.
template <typename... Parameters>
struct FunctionHook : Hook {
    using Hook::Hook;
    nb::object operator()(Parameters... arguments) const { return get()(arguments...); }
};

/// python/anycl/_core/__init__.pyi gives the Python type of each member.
struct Hooks {
    Hook::Index by_name;

    // anycl/_runtime/hooks.py sets these when `anycl` is imported.

    /// The public classes of the objects that the bindings create.
    Hook buffer_class{by_name, "buffer_class"};
    Hook event_class{by_name, "event_class"};
    Hook kernel_class{by_name, "kernel_class"};
    /// Returns the exception for a message, an OpenCL status code and the failed function's name.
    FunctionHook<nb::str, int, nb::str> make_error{by_name, "make_error"};
    /// Returns a phrase such as "the float 1.5" for a value that a kernel cannot take.
    FunctionHook<nb::handle> describe_argument{by_name, "describe_argument"};
    /// Issues an ArgumentTypeWarning with this message.
    FunctionHook<nb::str> warn_of_argument{by_name, "warn_of_argument"};
    /// Warns that a queue is used after the end of its `with` block.
    FunctionHook<> warn_of_exited_queue{by_name, "warn_of_exited_queue"};

    // anycl/array/_hooks.py sets these when `anycl.array` is imported.

    /// The public classes of new arrays: with PyOpenCL's meaning, with NumPy's, and for its
    /// scalars.
    Hook array_class{by_name, "array_class"};
    Hook ndarray_class{by_name, "ndarray_class"};
    Hook scalar_class{by_name, "scalar_class"};
    /// Returns the class for the scalars of a numpy.dtype: that last one, or a direct subclass.
    FunctionHook<nb::handle> scalar_class_of{by_name, "scalar_class_of"};
    /// Returns the native numpy.dtype for a numeric dtype, or the tag and size of a struct dtype.
    FunctionHook<nb::handle> describe_dtype{by_name, "describe_dtype"};
    /// Returns the struct dtype that has this tag and size.
    FunctionHook<std::uint16_t, std::size_t> record_dtype{by_name, "record_dtype"};
    /// Converts a host value to a scalar, or uploads it to the queue of the given array.
    FunctionHook<nb::handle, nb::handle> as_operand{by_name, "as_operand"};
    /// Converts one item of a subscript of the given array to an int or an Array.
    FunctionHook<nb::handle, nb::handle> as_index{by_name, "as_index"};
    /// Converts a host value that is assigned to the given array to that array's dtype.
    FunctionHook<nb::handle, nb::handle> as_value{by_name, "as_value"};
    /// Applies an operator to operands that the fast path does not take. The last argument is the
    /// target of an in-place operator, or None.
    FunctionHook<int, nb::tuple, nb::handle> apply_operator{by_name, "apply_operator"};
    /// Returns the view that `array[name]` gives of a struct field.
    FunctionHook<nb::handle, nb::handle> field_view{by_name, "field_view"};
    /// Returns an iterator over the first axis of an array.
    FunctionHook<nb::handle> iterate{by_name, "iterate"};
    /// Assigns a value to an attribute of an array, such as `shape` or `base_data`.
    FunctionHook<nb::handle, const char*, nb::handle> assign_attribute{by_name, "assign_attribute"};
    /// Gives a result of a subclass of Array its attributes, from the array that it derives from.
    FunctionHook<nb::handle, nb::handle> inherit_attributes{by_name, "inherit_attributes"};
    /// Warns if an SVM allocation is bound to another queue than the given one.
    FunctionHook<nb::handle, nb::handle> check_svm_queue{by_name, "check_svm_queue"};
    /// Issues a DoubleDowncastWarning with this message.
    FunctionHook<nb::str> warn_of_downcast{by_name, "warn_of_downcast"};
};

inline Hooks hooks;

}  // namespace anycl::python
