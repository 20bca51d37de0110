// The elementwise operations, and the functions that are built on them.
#include "array_elementwise.hpp"

#include "bindings.hpp"

namespace anycl::python {
namespace {

nb::object apply_operation(std::size_t operation, const nb::tuple& objects, nb::handle out) {
    const Operands operands(objects);
    const std::span<const Operand> given = operands;
    if (out.is_none()) return wrap_like(operands.model(), evaluate(operation_at(operation), given));
    evaluate(operation_at(operation), given, writable(out));
    return nb::borrow(out);
}

/// This is the quick way for a ufunc. It returns None unless all operands are plain.
nb::object apply_to_plain(std::size_t operation, const nb::tuple& objects) {
    engine::SmallList<Operand, 2> operands;
    nb::handle model;
    for (const nb::handle object : objects) {
        const std::optional<Operand> operand = plain_operand(object);
        if (!operand) return nb::none();
        if (operand->array()) model = model ? preferred_model(model, object) : object;
        operands.push_back(*operand);
    }
    if (!model) return nb::none();
    return wrap_like(model, evaluate(operation_at(operation), std::span<const Operand>(operands)));
}

nb::object where_of(nb::handle condition, nb::handle if_true, nb::handle if_false) {
    const Operands operands(std::array{condition.ptr(), if_true.ptr(), if_false.ptr()});
    return wrap_like(operands.model(), where(operands[0], operands[1], operands[2]));
}

/// One of the bounds may be None.
nb::object clip_of(nb::handle values, nb::handle lowest, nb::handle highest) {
    if (lowest.is_none() || highest.is_none()) {
        const Operands operands(
            std::array{values.ptr(), (lowest.is_none() ? highest : lowest).ptr()});
        return wrap_like(operands.model(), lowest.is_none()
                                               ? clip(operands[0], std::nullopt, operands[1])
                                               : clip(operands[0], operands[1], std::nullopt));
    }
    const Operands operands(std::array{values.ptr(), lowest.ptr(), highest.ptr()});
    return wrap_like(operands.model(), clip(operands[0], operands[1], operands[2]));
}

/// `objects` are the two values to compare, and then rtol and atol.
nb::object isclose_of(const nb::tuple& objects, bool equal_nan) {
    const Operands operands(objects);
    if (operands.size() != 4) throw nb::type_error("isclose takes four operands");
    return wrap_like(operands.model(),
                     isclose(operands[0], operands[1], {operands[2], operands[3], equal_nan}));
}

}  // namespace

Operation operation_at(std::size_t index) {
    if (index >= std::size(engine::operation_table))
        throw nb::index_error("there is no such operation");
    return static_cast<Operation>(index);
}

void bind_array_elementwise(nb::module_& module) {
    nb::dict indices;
    for (const engine::OperationInfo& info : engine::operation_table)
        indices[to_str(info.name)] = &info - engine::operation_table;
    module.attr("operations") = indices;

    module.def("apply", apply_operation, nb::arg(), nb::arg(), nb::arg().none() = nb::none());
    module.def("apply_to_plain", apply_to_plain);
    module.def("where", where_of);
    module.def("clip", clip_of, nb::arg(), nb::arg().none(), nb::arg().none());
    module.def("round", [](const Array& array, int decimals) { return round(array, decimals); });
    module.def("angle", angle);
    module.def("sinc", sinc);
    module.def("isposinf", isposinf);
    module.def("isneginf", isneginf);
    module.def("iscomplex", iscomplex);
    module.def("isreal", isreal);
    module.def("nan_to_num",
               [](const Array& array, const Operand& nan, const std::optional<Operand>& posinf,
                  const std::optional<Operand>& neginf) {
                   return nan_to_num(array, {nan, posinf, neginf});
               });
    module.def("isclose", isclose_of);
    module.def("array_equal", [](const Array& first, const Array& second, bool equal_nan) {
        return array_equal(first, second, equal_nan);
    });
}

}  // namespace anycl::python
