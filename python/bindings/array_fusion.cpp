// The tracing of a function for fuse(), and the result that runs it.
#include "algorithms/fusion/trace.hpp"
#include "array_elementwise.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

Expr expr_from(nb::handle object) {
    return nb::isinstance<Expr>(object) ? nb::cast<Expr>(object) : Expr(convert<Scalar>(object));
}

std::vector<Expr> exprs_from(nb::handle objects) {
    std::vector<Expr> exprs;
    for (const nb::handle object : objects) exprs.push_back(expr_from(object));
    return exprs;
}

/// One of the bounds may be None.
Expr traced_clip(nb::handle values, nb::handle lowest, nb::handle highest) {
    if (lowest.is_none()) return clip(expr_from(values), std::nullopt, expr_from(highest));
    if (highest.is_none()) return clip(expr_from(values), expr_from(lowest), std::nullopt);
    return clip(expr_from(values), expr_from(lowest), expr_from(highest));
}

}  // namespace

void bind_array_fusion(nb::module_& module) {
    nb::class_<Expr>(module, "Expr")
        .def_static("argument", Expr::argument)
        .def_static("apply",
                    [](std::size_t operation, nb::handle operands) {
                        return evaluate(operation_at(operation), exprs_from(operands));
                    })
        .def_static("where",
                    [](nb::handle condition, nb::handle if_true, nb::handle if_false) {
                        return where(expr_from(condition), expr_from(if_true), expr_from(if_false));
                    })
        .def_static("clip", traced_clip, nb::arg(), nb::arg().none(), nb::arg().none())
        .def("astype", &Expr::astype)
        .def("reduce",
             [](const Expr& self, const std::string& name, const std::optional<Axes>& axes,
                bool keep_dims, std::optional<DType> dtype) {
                 return engine::trace_reduction(engine::reduce_op_named(name), self,
                                                {axes, keep_dims, dtype});
             });
    nb::class_<Fused>(module, "Fused")
        .def("__init__",
             [](Fused* self, nb::handle results, std::size_t arguments) {
                 new (self) Fused(exprs_from(results), arguments);
             })
        .def("run", [](const Fused& self, const nb::tuple& objects) {
            return self.run(Operands(objects));
        });
}

}  // namespace anycl::python
