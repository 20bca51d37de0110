// The reductions. Each takes the members of ReduceOptions in their order.
#include <nanobind/stl/pair.h>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

using Reducer = Array (*)(const Array&, const ReduceOptions&);
using SpreadReducer = Array (*)(const Array&, const ReduceOptions&, double,
                                const std::optional<Operand>&);

void bind_reducer(nb::module_& module, const char* name, Reducer reducer) {
    module.def(name, [reducer](const Array& array, const std::optional<Axes>& axes, bool keep_dims,
                               std::optional<DType> dtype, const std::optional<Array>& where,
                               std::optional<Scalar> initial) {
        return reducer(array, {axes, keep_dims, dtype, where, initial});
    });
}

void bind_spread_reducer(nb::module_& module, const char* name, SpreadReducer reducer) {
    module.def(name, [reducer](const Array& array, const std::optional<Axes>& axes, bool keep_dims,
                               std::optional<DType> dtype, const std::optional<Array>& where,
                               double ddof, const std::optional<Operand>& known_mean) {
        return reducer(array, {axes, keep_dims, dtype, where}, ddof, known_mean);
    });
}

}  // namespace

void bind_array_reductions(nb::module_& module) {
    bind_reducer(module, "sum", sum);
    bind_reducer(module, "prod", prod);
    bind_reducer(module, "min", min);
    bind_reducer(module, "max", max);
    bind_reducer(module, "argmin", argmin);
    bind_reducer(module, "argmax", argmax);
    bind_reducer(module, "any", any);
    bind_reducer(module, "all", all);
    bind_reducer(module, "ptp", ptp);
    bind_reducer(module, "mean", mean);
    bind_reducer(module, "nansum", nansum);
    bind_reducer(module, "nanprod", nanprod);
    bind_reducer(module, "nanmin", nanmin);
    bind_reducer(module, "nanmax", nanmax);
    bind_reducer(module, "nanmean", nanmean);
    bind_spread_reducer(module, "var", var);
    bind_spread_reducer(module, "std", stddev);
    bind_spread_reducer(module, "nanvar", nanvar);
    bind_spread_reducer(module, "nanstd", nanstd);

    module.def("average", [](const Array& array, const Array& weights,
                             const std::optional<Axes>& axes, bool keep_dims) {
        auto [mean, sum_of_weights] = average(array, weights, axes, keep_dims);
        return std::pair(std::move(mean), std::move(sum_of_weights));
    });
    module.def("sum_of_products",
               [](const Array& left, const Array& right, const std::optional<Axes>& axes,
                  std::optional<DType> dtype, bool conjugate_left) {
                   return sum_of_products(left, right, {axes, false, dtype}, conjugate_left);
               });
}

}  // namespace anycl::python
