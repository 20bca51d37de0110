// The reductions. Each takes the members of ReduceOptions in their order.
#include <nanobind/stl/pair.h>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

template <typename Input>
void bind_reducer(nb::module_& module, const char* name,
                  Array (*reducer)(const Input&, const ReduceOptions&)) {
    module.def(name, [reducer](const Array& array, const std::optional<Axes>& axes, bool keep_dims,
                               std::optional<DType> dtype, const std::optional<Array>& where,
                               std::optional<Scalar> initial) {
        return reducer(array, {axes, keep_dims, dtype, where, initial});
    });
}

template <typename Input>
void bind_variance(nb::module_& module, const char* name,
                   Array (*reducer)(const Input&, const ReduceOptions&, double,
                                    const std::optional<Operand>&)) {
    module.def(name, [reducer](const Array& array, const std::optional<Axes>& axes, bool keep_dims,
                               std::optional<DType> dtype, const std::optional<Array>& where,
                               double ddof, const std::optional<Operand>& known_mean) {
        return reducer(array, {axes, keep_dims, dtype, where}, ddof, known_mean);
    });
}

}  // namespace

void bind_array_reductions(nb::module_& module) {
    bind_reducer<Array>(module, "sum", sum);
    bind_reducer<Array>(module, "prod", prod);
    bind_reducer<Array>(module, "min", min);
    bind_reducer<Array>(module, "max", max);
    bind_reducer<Array>(module, "argmin", argmin);
    bind_reducer<Array>(module, "argmax", argmax);
    bind_reducer<Array>(module, "any", any);
    bind_reducer<Array>(module, "all", all);
    bind_reducer<ArrayArg>(module, "ptp", ptp);
    bind_reducer<Array>(module, "mean", mean);
    bind_reducer<ArrayArg>(module, "nansum", nansum);
    bind_reducer<ArrayArg>(module, "nanprod", nanprod);
    bind_reducer<ArrayArg>(module, "nanmin", nanmin);
    bind_reducer<ArrayArg>(module, "nanmax", nanmax);
    bind_reducer<ArrayArg>(module, "nanmean", nanmean);
    bind_variance<Array>(module, "var", var);
    bind_variance<Array>(module, "std", stddev);
    bind_variance<ArrayArg>(module, "nanvar", nanvar);
    bind_variance<ArrayArg>(module, "nanstd", nanstd);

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
