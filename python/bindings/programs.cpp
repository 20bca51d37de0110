#include <algorithm>

#include "bindings.hpp"
#include "compiler_log/parse.hpp"
#include "kernels.hpp"
#include "os/self.hpp"
#include "runtime/program_cache.hpp"
#include "text/strings.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

using Devices = const List<Device>&;

/// An entry of Object<Program>::last_kernels.
struct LastKernel {
    std::shared_ptr<KernelState> state;
};

/// Returns the entry for `name`, or null.
LastKernel* find_last_kernel(const Object<Program>& program, nb::handle name) {
    PyObject* entry =
        program.last_kernels ? PyDict_GetItem(program.last_kernels.ptr(), name.ptr()) : nullptr;
    return entry ? nb::inst_ptr<LastKernel>(entry) : nullptr;
}

/// Returns a Python Kernel whose arguments are unset, and shared with no other object.
nb::object look_up_kernel(Object<Program>& program, nb::handle name) {
    const nb::handle type = hooks.kernel_class.get();
    const LastKernel* last = find_last_kernel(program, name);
    if (last && last->state.use_count() == 1 && !last->state->is_exported &&
        !last->state->has_had_svm) {
        runtime::refuse_after_fork("clCreateKernel");
        last->state->is_reused = true;
        std::ranges::fill(last->state->is_set, 0);
        return instantiate(type, KernelObject{last->state});
    }
    auto state = std::make_shared<KernelState>(program.handle.kernel(nb::cast<std::string>(name)));
    if (!program.last_kernels) program.last_kernels = nb::dict();
    program.last_kernels[name] = nb::cast(LastKernel{state});
    return instantiate(type, KernelObject{std::move(state)});
}

bool has_ordinary_attribute(nb::handle object, nb::handle name) {
    if (nb::type_lookup(object.type(), name)) return true;
    const nb::dict attributes = nb::inst_dict(object);
    return attributes.is_valid() && attributes.contains(name);
}

/// Serves a kernel's name without the AttributeError that Python makes before __getattr__.
PyObject* get_attribute(PyObject* self, PyObject* name) noexcept {
    try {
        auto* program = peek<Object<Program>>(self);
        if (!program || !find_last_kernel(*program, name) || has_ordinary_attribute(self, name)) {
            return PyObject_GenericGetAttr(self, name);
        }
        return look_up_kernel(*program, name).release().ptr();
    } catch (...) {
        raise_current_exception();
        return nullptr;
    }
}

/// Does what Python's slot for a class with __getattr__ does, without its two calls in between.
/// Python puts its own slot back if a subclass or a patch touches either method.
PyObject* get_attribute_or_ask(PyObject* self, PyObject* name) noexcept {
    PyObject* value = get_attribute(self, name);
    if (value || !PyErr_ExceptionMatches(PyExc_AttributeError)) return value;
    PyErr_Clear();
    return PyObject_CallMethod(self, "__getattr__", "O", name);
}

Address from_binaries(const Context& context, Devices devices, const nb::list& views) {
    std::vector<Program::Binary> binaries;
    for (const nb::handle view : views) {
        const HostView host(view, false);
        const ConstHostMemory bytes = host.bytes();
        const auto* start = static_cast<const std::byte*>(bytes.data());
        binaries.emplace_back(start, start + bytes.size());
    }
    return hand_over(Program::from_binaries(context, binaries, devices));
}

Address from_built_in_kernels(const Context& context, Devices devices, const std::string& names) {
    const runtime::RawList<cl_device_id> ids(devices);
    return address_of(ANYCL_CALL(clCreateProgramWithBuiltInKernels)
                          .create(context.raw(), ids.size(), ids.data(), names.c_str()));
}

/// OpenCL refuses to build a program that has kernels, so this drops the cached ones first.
Program without_kernels(Object<Program>& self) {
    self.last_kernels.reset();
    return self.handle;
}

void build(Object<Program>& self, const std::string& options, Devices devices) {
    const Program program = without_kernels(self);
    without_gil([&] { program.build(options, devices); });
}

/// Replaces the handle, since a program is made either from source or from binaries.
void build_cached(Object<Program>& self, const std::string& options, Devices devices,
                  const nb::bytes& source, bool uses_cache, const std::string& folder) {
    const Context context = without_kernels(self).context();
    const std::string text(source.c_str(), source.size());
    const BuildCache cache{uses_cache ? BuildCache::Use::always : BuildCache::Use::never, folder};
    self.handle =
        without_gil([&] { return Program::build_cached(context, text, options, devices, cache); });
}

void compile(Object<Program>& self, const std::string& options, Devices devices,
             const nb::list& headers) {
    const Program program = without_kernels(self);
    Program::Headers named;
    for (const nb::handle header : headers) {
        named.emplace_back(nb::cast<std::string>(header[0]), convert<Program>(header[1]));
    }
    self.handle = without_gil([&] { return program.compile(options, named, devices); });
}

nb::list binaries(const Object<Program>& self) {
    const Program program = self.handle;
    nb::list list;
    for (const Program::Binary& binary : without_gil([&] { return program.binaries(); })) {
        list.append(nb::bytes(binary.data(), binary.size()));
    }
    return list;
}

void specialise(const Object<Program>& self, cl_uint id, const HostView& value) {
    ANYCL_CALL(clSetProgramSpecializationConstant)(self.handle.raw(), id, value.bytes().size(),
                                                   value.bytes().data());
}

}  // namespace

bool may_cache() {
    const os::Environment environment = os::current_environment();
    return !text::has_word("1 y yes t true on",
                           text::lower(text::trim(environment.get("PYOPENCL_NO_CACHE"))));
}

void bind_programs(nb::module_& module) {
    module.def("may_cache", may_cache);
    static const PyType_Slot slots[] = {{Py_tp_getattro, reinterpret_cast<void*>(get_attribute)},
                                        {}};
    nb::class_<LastKernel>(module, "LastKernel").doc() = "A kernel that a program may reuse.";
    bind_handle<Program>(module, "Program", nb::type_slots(slots))
        .def("_look_up", look_up_kernel)
        .def("_build", build)
        .def("_build_cached", build_cached)
        .def("_compile", compile)
        .def("_binaries", binaries)
        .def("_specialise", specialise);

    module.def("speed_up_kernel_lookup", [](const nb::type_object& type) {
        reinterpret_cast<PyTypeObject*>(type.ptr())->tp_getattro = get_attribute_or_ask;
    });
    module.def("is_boilerplate_log", [](const nb::bytes& log) {
        return compiler_log::parse({log.c_str(), log.size()}).is_only_boilerplate();
    });
    module.def("has_own_cache", runtime::has_own_cache);
    module.def("program_from_source", [](const Context& context, const nb::bytes& source) {
        return hand_over(Program(context, {source.c_str(), source.size()}));
    });
    module.def("program_from_il", [](const Context& context, const HostView& il) {
        return hand_over(Program::from_il(context, il.bytes()));
    });
    module.def("program_from_binaries", from_binaries);
    module.def("program_from_built_in_kernels", from_built_in_kernels);
    module.def("link", [](const List<Program>& programs, const std::string& options,
                          Devices devices) {
        return hand_over(without_gil([&] { return Program::link(programs, options, devices); }));
    });
    module.def("create_kernel", [](const Program& program, const std::string& name) {
        return hand_over(program.kernel(name));
    });
    module.def("create_kernels",
               [](const Program& program) { return hand_over_all(program.kernels()); });
}

}  // namespace anycl::python
