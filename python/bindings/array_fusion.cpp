// Calls a function for fuse(), so that its operations become one kernel.
#include "array/codegen/elementwise.hpp"
#include "array/deferred/fusion_scope.hpp"
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// Returns the arguments with each array, of the host or of another queue, on the kernel's queue.
nb::tuple on_one_queue(const nb::tuple& objects, const Operands& operands,
                       const Placement& placement) {
    const engine::Stream& stream = engine::stream_of(placement);
    nb::list arguments;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const Array* array = operands[i].array();
        const engine::PlacementState* own = array ? &array->placement().state() : nullptr;
        const bool is_there = !array || (peek<ArrayObject>(objects[i]) && own->has_stream() &&
                                         &own->stream() == &stream);
        arguments.append(is_there ? nb::borrow(objects[i])
                                  : wrap_new(array->with_placement(placement)));
    }
    return nb::tuple(arguments);
}

/// A result may also be a number, or an array of the host.
Array result_from(nb::handle object, nb::handle model, const Placement& placement) {
    if (const auto* native = peek<ArrayObject>(object)) return native->array;
    const Operands operands(std::array{object.ptr(), model.ptr()});
    if (const Array* uploaded = operands[0].array()) return *uploaded;
    const Scalar& number = operands[0].scalar();
    return full(placement, {}, number,
                engine::device_state_of(placement).demote_if_unsupported(number.dtype()));
}

nb::object call_fused(nb::handle function, const nb::tuple& objects) {
    const Operands operands(objects);
    const Placement& placement = engine::placement_of(operands);
    const nb::tuple arguments = on_one_queue(objects, operands, placement);
    bool is_sequence = false;
    std::vector<Array> results = engine::run_fused([&] {
        const nb::object returned = function(*arguments);
        is_sequence = nb::isinstance<nb::tuple>(returned) || nb::isinstance<nb::list>(returned);
        std::vector<Array> arrays;
        for (const nb::handle each : is_sequence ? returned : nb::make_tuple(returned))
            arrays.push_back(result_from(each, operands.model(), placement));
        if (arrays.empty()) throw nb::value_error("a fused function must return something");
        return arrays;
    });
    if (!is_sequence) return wrap(std::move(results[0]));
    nb::list wrapped;
    for (Array& result : results) wrapped.append(wrap(std::move(result)));
    return nb::tuple(wrapped);
}

}  // namespace

void bind_array_fusion(nb::module_& module) {
    module.def("call_fused", call_fused);
    module.def("fused_call_has_written", [] {
        const engine::FusionScope* scope = engine::FusionScope::current();
        return scope && scope->has_side_effects();
    });
}

}  // namespace anycl::python
