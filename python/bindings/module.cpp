#include "arrays.hpp"
#include "bindings.hpp"
#include "text/quoting.hpp"

namespace anycl::python {
namespace {

void raise_error(const Error& error) {
    const nb::object exception =
        hooks.make_error(to_str(error.what()), error.code(), to_str(error.call()));
    PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate(const std::exception_ptr& exception, void*) {
    try {
        std::rethrow_exception(exception);
    } catch (const ArrayError& error) {
        raise_array_error(error);
    } catch (const Error& error) {
        raise_error(error);
    }
}

/// Makes the submodule of a subject. Binding them all would slow every import of the package.
nb::module_ bind_subject(nb::module_ parent, const std::string& name) {
    static const std::map<std::string_view, void (*)(nb::module_&)> binders = {
        {"arranging", bind_arranging_functions},
        {"contractions", bind_contractions_functions},
        {"fft", bind_fft_functions},
        {"linalg", bind_linalg_functions},
        {"profiling", bind_profiling},
        {"random", bind_random_functions},
        {"signal", bind_signal_functions},
        {"statistics", bind_statistics_functions},
        {"ufuncs", bind_ufuncs_functions},
    };
    const auto binder = binders.find(name);
    if (binder == binders.end())
        throw nb::attribute_error(("anycl._core has no attribute '" + name + "'").c_str());
    nb::module_ subject = parent.def_submodule(name.c_str());
    binder->second(subject);
    return subject;
}

}  // namespace

void refuse_type(const char* expected, nb::handle given) {
    const bool is_blank = nb::inst_check(given) && !nb::inst_ready(given);
    PyErr_Format(PyExc_TypeError, "expected %s, but got %s%s", expected,
                 given.is_none() ? "None" : Py_TYPE(given.ptr())->tp_name,
                 is_blank ? ", whose base class's __init__() has not run" : "");
    throw nb::python_error();
}

void raise_current_exception() noexcept {
    try {
        translate(std::current_exception(), nullptr);
    } catch (nb::python_error& error) {
        error.restore();
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        PyErr_SetString(PyExc_TypeError, error.what());
    }
}

nb::str to_str(std::string_view text) {
    PyObject* decoded =
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
    if (!decoded) throw nb::python_error();
    return nb::steal<nb::str>(decoded);
}

}  // namespace anycl::python

NB_MODULE(_core, module) {
    using namespace anycl::python;
    module.doc() = "The compiled half of anycl. Nothing in it is public.";
    module.attr("__version__") = ANYCL_VERSION;
    // Objects in globals and in daemon threads rightly outlive the module.
    nb::set_leak_warnings(false);
    nb::register_exception_translator(translate);

    module.def("printable",
               [](const std::string& text) { return to_str(anycl::text::printable(text)); });
    module.def("printable_lines",
               [](const std::string& text) { return to_str(anycl::text::printable_lines(text)); });
    module.def("is_initialised",
               [](nb::handle object) { return nb::inst_check(object) && nb::inst_ready(object); });
    bind_hooks(module);
    bind_tables(module);
    bind_devices(module);
    bind_events(module);
    bind_memory(module);
    bind_transfers(module);
    bind_svm(module);
    bind_pools(module);
    bind_programs(module);
    bind_kernels(module);
    bind_gl(module);
    bind_array_placement(module);
    bind_array_class(module);
    bind_array_functions(module);
    bind_array_manipulation(module);
    bind_array_elementwise(module);
    bind_array_reductions(module);
    bind_array_fusion(module);
    bind_array_sorting(module);
    bind_array_custom(module);
    bind_array_scans(module);
    bind_array_dlpack(module);
    bind_array_maths(module);
    module.def("__getattr__",
               [module](const std::string& name) { return bind_subject(module, name); });
}
