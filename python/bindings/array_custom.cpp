// The elementwise kernels and reductions that users define by their own OpenCL C.
#include "array_custom.hpp"

#include "algorithms/custom/build_environment.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// `range` is a Python range, or None.
CustomCall call_from(const std::optional<Placement>& placement, nb::handle range,
                     const List<Event>& after) {
    CustomCall call{.after = after, .placement = placement};
    if (range.is_none()) return call;
    call.range = Slice::Range{convert<std::int64_t>(range.attr("start")),
                              convert<std::int64_t>(range.attr("step")),
                              static_cast<std::int64_t>(nb::len(range))};
    call.stop = convert<std::int64_t>(range.attr("stop"));
    return call;
}

}  // namespace

KernelParameters parameters_from(nb::handle declared) {
    KernelParameters parameters;
    for (const nb::handle each : declared) {
        parameters.push_back({.type = nb::cast<std::string>(each[0]),
                              .name = nb::cast<std::string>(each[1]),
                              .is_array = nb::cast<bool>(each[2]),
                              .is_const = nb::cast<bool>(each[3]),
                              .dtype = convert_optional<DType>(each[4])});
    }
    return parameters;
}

const char* code_path_name(engine::CodePath code_path) {
    constexpr const char* names[] = {"elements", "pointers", "grid",
                                     "direct",   "in place", "staged"};
    return names[static_cast<std::size_t>(code_path)];
}

nb::list kernel_addresses(const engine::CompiledProgram& compiled) {
    nb::list addresses;
    for (const Kernel& kernel : compiled.kernels)
        addresses.append(reinterpret_cast<std::uintptr_t>(kernel.raw()));
    return addresses;
}

CustomArguments::CustomArguments(const nb::tuple& objects) {
    for (const nb::handle object : objects) {
        if (const auto operand = as_operand(object)) {
            arguments_.push_back(*operand);
        } else if (const auto* memory = peek<Object<Memory>>(object)) {
            arguments_.push_back(Argument(memory->handle));
        } else if (const auto* svm = peek<SvmPointer>(object)) {
            arguments_.push_back(Argument(Argument::Kind::svm, at<void*>(svm->address), 0));
        } else if (object.is_none()) {
            arguments_.push_back(Argument(nullptr));
        } else {
            if (!views_) views_.emplace();
            const ConstHostMemory bytes = views_->emplace_back(object, false).bytes();
            arguments_.push_back(Argument(Argument::Kind::raw, bytes.data(), bytes.size()));
        }
    }
}

void bind_array_custom(nb::module_& module) {
    using Text = const std::string&;
    using Events = const List<Event>&;
    using MaybePlacement = const std::optional<Placement>&;
    module.def("digest_of_headers", engine::digest_of_headers);
    nb::class_<ElementwiseKernel>(module, "ElementwiseKernel")
        .def("route", code_path_of<ElementwiseKernel>)
        .def("__init__",
             [](ElementwiseKernel* self, nb::handle declared, Text statements, Text name,
                Text preamble, Text options, Text before, Text after) {
                 new (self) ElementwiseKernel(parameters_from(declared), statements,
                                              {name, preamble, options}, {before, after});
             })
        .def(
            "run",
            [](const ElementwiseKernel& self, const nb::tuple& objects, MaybePlacement placement,
               nb::handle range, Events after) {
                return wrap(self.run(CustomArguments(objects), call_from(placement, range, after)));
            },
            nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none());
    nb::class_<ReductionKernel>(module, "ReductionKernel")
        .def("route", code_path_of<ReductionKernel>)
        .def("kernels",
             [](const ReductionKernel& self, const Placement& placement) {
                 return kernel_addresses(*self.program(placement));
             })
        .def("__init__",
             [](ReductionKernel* self, nb::handle declared, Text map, Text combine, Text neutral,
                DType dtype, Text type, Text name, Text preamble, Text options) {
                 new (self) ReductionKernel(parameters_from(declared),
                                            {map, combine, neutral, dtype, type},
                                            {name, preamble, options});
             })
        .def(
            "run",
            [](const ReductionKernel& self, const nb::tuple& objects, MaybePlacement placement,
               nb::handle range, Events after, const std::optional<Array>& out) {
                return self.run(CustomArguments(objects), call_from(placement, range, after), out);
            },
            nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(), nb::arg().none());
}

}  // namespace anycl::python
