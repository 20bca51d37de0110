// Setting a kernel's arguments and launching it. The GIL stays held, since an enqueue is brief.
#include "kernels.hpp"

#include <algorithm>

#include "arguments.hpp"
#include "array_placement.hpp"
#include "arrays.hpp"
#include "bindings.hpp"
#include "runtime/argument_types.hpp"
#include "runtime/launch_failure.hpp"
#include "text/strings.hpp"

namespace anycl::python {
namespace {

using Values = std::span<PyObject* const>;

Values items_of(PyObject* tuple) {
    return {PySequence_Fast_ITEMS(tuple), static_cast<std::size_t>(PyTuple_GET_SIZE(tuple))};
}

Parameter parameter_of(const KernelObject& self, cl_uint index, bool uses_declared) {
    const bool is_declared = uses_declared && index < self.declared.size();
    const Kernel& kernel = self.state->kernel;
    const auto& [kind, type, is_const] = kernel.parameter(index);
    return {kernel, index, kind == Argument::Kind::value ? type : NumberType(),
            is_declared ? self.declared[index] : NumberType()};
}

/// With `is_scaled`, the global size counts work-groups.
Range make_range(Extent global, Extent local, const Extent& offset, bool is_scaled) {
    if (!is_scaled || local.dimensions() == 0) return Range(global, local, offset);
    const cl_uint dimensions = std::max(global.dimensions(), local.dimensions());
    const auto group = local.padded(1);
    auto items = global.padded(1);
    for (cl_uint i = 0; i < dimensions; ++i) {
        if (group[i] != 0 && items[i] > SIZE_MAX / group[i]) {
            throw Error("clEnqueueNDRangeKernel", CL_INVALID_GLOBAL_WORK_SIZE);
        }
        items[i] *= group[i];
    }
    return Range(Extent(std::span(items.data(), dimensions)),
                 Extent(std::span(group.data(), dimensions)), offset);
}

struct Options {
    Extent offset;
    List<Event> after;
    bool is_scaled = false;

    explicit Options(PyObject* keywords) {
        if (!keywords) return;
        for (const auto& [key, value] : nb::borrow<nb::dict>(keywords)) {
            const std::string_view name = nb::borrow<nb::str>(key).c_str();
            if (name == "wait_for") {
                after = convert_list<Event>(value);
            } else if (name == "global_offset") {
                offset = convert<Extent>(value);
            } else if (name == "g_times_l") {
                is_scaled = static_cast<bool>(nb::bool_(value));
            } else if (name != "allow_empty_ndrange") {
                throw nb::type_error(
                    text::concat("a kernel call has no keyword argument '", name, '\'').c_str());
            }
        }
    }
};

void require_count(const KernelObject& self, std::size_t count) {
    if (count != self.state->is_set.size()) {
        throw runtime::wrong_argument_count(self.state->kernel, count);
    }
}

nb::object call(KernelObject& self, Values values, PyObject* keywords) {
    if (values.size() < 3) {
        throw nb::type_error(
            "call a kernel with a queue, a global size, a local size or None, "
            "and its arguments");
    }
    const Queue& queue = borrow_queue(values[0]);
    const Options options(keywords);
    const Range range = make_range(convert<Extent>(values[1]), convert<Extent>(values[2]),
                                   options.offset, options.is_scaled);
    values = values.subspan(3);
    nb::object prepared;
    if (self.prepare) {
        prepared = nb::steal(
            PyObject_Vectorcall(self.prepare.ptr(), values.data(), values.size(), nullptr));
        if (!prepared) throw nb::python_error();
        values = items_of(prepared.ptr());
    }
    const auto state = self.state;
    require_count(self, values.size());
    const auto storage = std::make_unique_for_overwrite<ArgumentStorage[]>(values.size());
    std::vector<Argument> arguments;
    arguments.reserve(values.size());
    // All values are converted before any is set: converting may run Python code, and so let
    // another thread launch this kernel.
    for (cl_uint i = 0; i < values.size(); ++i) {
        arguments.push_back(storage[i].convert(parameter_of(self, i, true), values[i]));
        state->has_had_svm |= arguments.back().kind() == Argument::Kind::svm;
    }
    Event event = self.state->kernel.launch(queue, range, arguments, options.after);
    std::ranges::fill(self.state->is_set, 1);
    self.pending.reset();
    return wrap(std::move(event));
}

PyObject* call_slot(PyObject* self, PyObject* values, PyObject* keywords) noexcept {
    try {
        auto* kernel = peek<KernelObject>(self);
        if (!kernel) refuse_type("an initialised Kernel", self);
        return call(*kernel, items_of(values), keywords).release().ptr();
    } catch (...) {
        raise_current_exception();
        return nullptr;
    }
}

void set_argument(KernelObject& self, cl_uint index, nb::handle value, bool uses_declared) {
    const auto state = self.state;
    if (index >= state->is_set.size()) {
        throw Error("clSetKernelArg", CL_INVALID_ARG_INDEX,
                    text::concat("kernel '", state->kernel.name(), "' has ",
                                 text::counted(state->is_set.size(), "argument"),
                                 ", so none has the index ", index));
    }
    ArgumentStorage storage;
    const Argument argument = storage.convert(parameter_of(self, index, uses_declared), value);
    state->has_had_svm |= argument.kind() == Argument::Kind::svm;
    self.state->kernel.set_argument(index, argument);
    self.state->is_set[index] = 1;
    if (!self.pending) self.pending = nb::dict();
    self.pending[nb::int_(index)] = value;
}

nb::object enqueue(KernelObject& self, const Queue& queue, const Extent& global,
                   const Extent& local, const Extent& offset, const List<Event>& after,
                   bool is_scaled) {
    const KernelState& state = *self.state;
    const auto unset = std::ranges::find(state.is_set, 0);
    if (unset != state.is_set.end() && (state.is_reused || !state.is_exported)) {
        const auto index = static_cast<cl_uint>(unset - state.is_set.begin());
        throw Error("clEnqueueNDRangeKernel", CL_INVALID_KERNEL_ARGS,
                    runtime::name_argument(state.kernel, index) +
                        " is not set\n  each `program.name` is a kernel of its own, so keep the "
                        "one whose arguments you set");
    }
    Event event = state.kernel.enqueue(queue, make_range(global, local, offset, is_scaled), after);
    self.pending.reset();
    return wrap(std::move(event));
}

/// Other code must not find an earlier object's arguments in the kernel.
Address export_handle(KernelObject& self) {
    if (self.state->is_reused && std::ranges::count(self.state->is_set, 1) == 0) {
        const Kernel& old = self.state->kernel;
        const Program program(old.info<CL_KERNEL_PROGRAM>(), Ownership::retain);
        self.state = std::make_shared<KernelState>(program.kernel(old.name()));
    }
    self.state->is_exported = true;
    return address_of(self.state->kernel.raw());
}

void declare(KernelObject& self, const nb::list& names, nb::handle prepare) {
    std::vector<NumberType> declared;
    for (const nb::handle name : names) {
        declared.push_back(runtime::number_type_named(nb::cast<std::string>(name)));
    }
    self.declared = std::move(declared);
    self.prepare = prepare.is_none() ? nb::object() : nb::borrow(prepare);
}

nb::list sub_group_info(const KernelObject& self, const Device& device, cl_uint query,
                        const Extent& input, std::size_t count) {
    std::array<std::size_t, 3> answer{};
    count = std::min(count, answer.size());
    ANYCL_CALL(clGetKernelSubGroupInfo)(self.state->kernel.raw(), device.raw(), query,
                                        input.dimensions() * sizeof(std::size_t), input.data(),
                                        count * sizeof(std::size_t), answer.data(), nullptr);
    nb::list sizes;
    for (std::size_t i = 0; i < count; ++i) sizes.append(answer[i]);
    return sizes;
}

/// The clone has the original's arguments, so it also gets the record of which ones are set.
nb::object clone(nb::pointer_and_handle<KernelObject> self) {
    KernelObject copy = *self.p;
    copy.state = std::make_shared<KernelState>(*copy.state);
    copy.state->kernel = copy.state->kernel.clone();
    if (copy.pending) copy.pending = copy.pending.attr("copy")();
    return instantiate(self.h.type(), std::move(copy));
}

void initialise(KernelObject* self, Address address, bool retain, bool is_foreign) {
    auto state = std::make_shared<KernelState>(
        Kernel(at<cl_kernel>(address), retain ? Ownership::retain : Ownership::adopt));
    state->is_exported = is_foreign;
    new (self) KernelObject{std::move(state)};
}

}  // namespace

KernelState::KernelState(Kernel made) : kernel(std::move(made)), is_set(kernel.argument_count()) {}

void bind_kernels(nb::module_& module) {
    nb::class_<BaseData>(module, "BaseData")
        .def("__init__",
             [](BaseData* self, nb::handle array) { new (self) BaseData{convert<Array>(array)}; })
        .def_prop_ro("data", [](const BaseData& self) { return base_data_of(self.array); });
    runtime::warn_of_argument = [](const std::string& message) {
        hooks.warn_of_argument(to_str(message));
    };

    static const PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(call_slot)}, {}};
    nb::class_<KernelObject>(module, "Kernel", nb::type_slots(slots))
        .def("__init__", initialise, nb::arg(), nb::arg(), nb::arg("is_foreign") = true)
        .def("_export", export_handle)
        .def_prop_ro("_address",
                     [](const KernelObject& self) { return address_of(self.state->kernel.raw()); })
        .def("_set", set_argument, nb::arg(), nb::arg().none(), nb::arg())
        .def("_require_count", require_count)
        .def("_enqueue", enqueue)
        .def("_declare", declare, nb::arg(), nb::arg().none())
        .def("_sub_group_info", sub_group_info)
        .def("_clone", clone);
}

}  // namespace anycl::python
