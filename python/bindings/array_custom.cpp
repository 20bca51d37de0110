// Kernels that users define: by their own code, or by a function that is traced.
#include "array_custom.hpp"

#include "algorithms/custom/build_environment.hpp"
#include "algorithms/fusion/term.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// `range` is a Python range, or None.
CustomCall call_from(const std::optional<Placement>& placement, nb::handle range,
                     const List<Event>& after) {
    CustomCall call{.after = after, .placement = placement};
    if (range.is_none()) return call;
    call.range = Slice::Run{convert<std::int64_t>(range.attr("start")),
                            convert<std::int64_t>(range.attr("step")),
                            static_cast<std::int64_t>(nb::len(range))};
    call.stop = convert<std::int64_t>(range.attr("stop"));
    return call;
}

std::vector<Expr> terms_from(nb::handle objects) {
    std::vector<Expr> terms;
    for (const nb::handle object : objects)
        terms.push_back(nb::isinstance<Expr>(object) ? nb::cast<Expr>(object)
                                                     : Expr(convert<Scalar>(object)));
    return terms;
}

void bind_fusion(nb::module_& module) {
    nb::class_<Expr>(module, "Expr")
        .def_static("argument", Expr::argument)
        .def_static("apply",
                    [](std::size_t operation, nb::handle operands) {
                        if (operation >= engine::operations().size())
                            throw nb::index_error("there is no such operation");
                        return evaluate(static_cast<Operation>(operation), terms_from(operands));
                    })
        .def_static("where",
                    [](nb::handle operands) {
                        const auto terms = terms_from(operands);
                        return where(terms.at(0), terms.at(1), terms.at(2));
                    })
        .def("astype", &Expr::astype)
        .def("reduce", [](const Expr& self, const std::string& name,
                          const std::optional<Axes>& axes, bool keep_dims,
                          std::optional<DType> dtype) {
            return engine::reduced(engine::reduce_op_named(name), self, {axes, keep_dims, dtype});
        });
    nb::class_<Fused>(module, "Fused")
        .def("__init__",
             [](Fused* self, nb::handle results, std::size_t arguments) {
                 new (self) Fused(terms_from(results), arguments);
             })
        .def("run", [](const Fused& self, const nb::tuple& objects) {
            return self.run(Operands(objects));
        });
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

const char* route_name(engine::Route route) {
    constexpr const char* names[] = {"elements", "pointers", "grid",
                                     "direct",   "in place", "staged"};
    return names[static_cast<std::size_t>(route)];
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
        .def("route", route_of<ElementwiseKernel>)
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
        .def("route", route_of<ReductionKernel>)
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
    bind_fusion(module);
}

}  // namespace anycl::python
