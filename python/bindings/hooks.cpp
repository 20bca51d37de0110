#include "hooks.hpp"

#include "bindings.hpp"

namespace anycl::python {

void Hook::raise_unset() const {
    PyErr_Format(PyExc_RuntimeError,
                 "the hook '%s' of anycl._core is not set; import anycl and anycl.array first",
                 name_);
    throw nb::python_error();
}

void bind_hooks(nb::module_& module) {
    module.def("set_hooks", [](const nb::kwargs& given) {
        for (const auto [keyword, object] : given) {
            const auto name = nb::cast<std::string>(keyword);
            const auto found = hooks.by_name.find(name);
            if (found == hooks.by_name.end())
                throw nb::type_error(("there is no hook '" + name + "'").c_str());
            if (!PyCallable_Check(object.ptr())) refuse_type("a class or a function", object);
            found->second->set(object);
        }
    });
}

}  // namespace anycl::python
