// The engine's functions. The package gives them NumPy's and PyOpenCL's signatures.
#include "array/codegen/expr_emitter.hpp"
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

Operation operation_at(std::size_t index) {
    if (index >= engine::operations().size()) throw nb::index_error("there is no such operation");
    return static_cast<Operation>(index);
}

/// Inside a fused function, an operation only adds to the trace. Null elsewhere.
nb::object as_traced(std::size_t operation, const nb::tuple& objects) {
    for (const nb::handle object : objects) {
        if (peek<ArrayObject>(object)) break;
        if (nb::hasattr(object, "term")) return object.attr("apply")(operation, objects);
    }
    return {};
}

void bind_elementwise(nb::module_& module) {
    nb::dict indices;
    for (const engine::OperationInfo& facts : engine::operations())
        indices[to_str(facts.name)] = &facts - engine::operations().data();
    module.attr("operations") = indices;

    module.def(
        "apply",
        [](std::size_t operation, const nb::tuple& objects, nb::handle out) {
            if (auto traced = as_traced(operation, objects)) return traced;
            const Operands operands(objects);
            if (out.is_none())
                return wrap_like(operands.model(), evaluate(operation_at(operation),
                                                            std::span<const Operand>(operands)));
            evaluate(operation_at(operation), operands, convert<Array>(out));
            return nb::borrow(out);
        },
        nb::arg(), nb::arg(), nb::arg().none() = nb::none());
    const auto ternary = [&](const char* name,
                             Array (*function)(const Operand&, const Operand&, const Operand&)) {
        module.def(name, [function](nb::handle first, nb::handle second, nb::handle third) {
            const Operands operands(std::array{first.ptr(), second.ptr(), third.ptr()});
            return wrap_like(operands.model(), function(operands[0], operands[1], operands[2]));
        });
    };
    ternary("where", where);
    ternary("clip", clip);
}

void bind_reductions(nb::module_& module) {
    using MaybeAxes = const std::optional<Axes>&;
    using MaybeType = std::optional<DType>;
    const auto fold = [&](const char* name, Array (*function)(const Array&, const ReduceOptions&)) {
        module.def(name,
                   [function](const Array& array, MaybeAxes axes, bool keep_dims, MaybeType dtype) {
                       return function(array, {axes, keep_dims, dtype});
                   });
    };
    fold("sum", sum);
    fold("prod", prod);
    fold("min", min);
    fold("max", max);
    fold("argmin", argmin);
    fold("argmax", argmax);
    fold("any", any);
    fold("all", all);
    fold("mean", mean);
    for (const auto& [name, spread] : {std::pair("var", &var), std::pair("std", &stddev)}) {
        module.def(name, [function = spread](const Array& array, MaybeAxes axes, bool keep_dims,
                                             MaybeType dtype, double ddof) {
            return function(array, {axes, keep_dims, dtype}, ddof);
        });
    }
    module.def("sum_of_products", [](const Array& left, const Array& right, MaybeAxes axes,
                                     MaybeType dtype, bool conjugate_left) {
        return sum_of_products(left, right, {axes, false, dtype}, conjugate_left);
    });
}

}  // namespace

void bind_array_functions(nb::module_& module) {
    bind_elementwise(module);
    bind_reductions(module);
    module.def("zeros", zeros);
    module.def("arange", arange);
    module.def("linspace", linspace);
}

}  // namespace anycl::python
