// The submodule `_core.statistics`: statistics, set operations and numerical calculus.
#include <nanobind/stl/pair.h>

#include <anycl/array/calculus.hpp>
#include <anycl/array/sets.hpp>
#include <anycl/array/statistics.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

using OptionalArray = const std::optional<Array>&;
using OptionalAxes = const std::optional<Axes>&;

void bind_quantile_methods(nb::module_& module) {
    using enum QuantileMethod;
    nb::enum_<QuantileMethod>(module, "QuantileMethod")
        .value("inverted_cdf", inverted_cdf)
        .value("averaged_inverted_cdf", averaged_inverted_cdf)
        .value("closest_observation", closest_observation)
        .value("interpolated_inverted_cdf", interpolated_inverted_cdf)
        .value("hazen", hazen)
        .value("weibull", weibull)
        .value("linear", linear)
        .value("median_unbiased", median_unbiased)
        .value("normal_unbiased", normal_unbiased)
        .value("lower", lower)
        .value("higher", higher)
        .value("midpoint", midpoint)
        .value("nearest", nearest);
}

void bind_order_statistics(nb::module_& module) {
    bind_quantile_methods(module);
    nb::class_<Probabilities>(module, "Probabilities")
        .def("__init__", [](Probabilities* self, const std::vector<double>& values,
                            const Shape& shape, DType dtype, bool is_weak) {
            new (self) Probabilities(values);
            self->shape = shape;
            self->dtype = dtype;
            self->is_weak = is_weak;
        });
    for (const auto& [name, function] : {std::pair("quantile", &quantile),
                                         {"percentile", &percentile},
                                         {"nanquantile", &nanquantile},
                                         {"nanpercentile", &nanpercentile}}) {
        module.def(name, [estimate = function](const Array& array, const Probabilities& q,
                                               OptionalAxes axes, bool keep_dims,
                                               QuantileMethod method, OptionalArray weights) {
            return estimate(array, q, {axes, keep_dims, method, weights});
        });
    }
    for (const auto& [name, function] : {std::pair("nanmedian", &nanmedian),
                                         {"nanargmin", &nanargmin},
                                         {"nanargmax", &nanargmax}}) {
        module.def(name,
                   [reduction = function](const Array& array, OptionalAxes axes, bool keep_dims) {
                       return reduction(array, {axes, keep_dims});
                   });
    }
}

void bind_covariances(nb::module_& module) {
    module.def("cov", [](const Array& variables, OptionalArray more, bool are_rows,
                         std::int64_t ddof, OptionalArray frequencies, OptionalArray reliabilities,
                         std::optional<DType> dtype) {
        // NumPy gives the variance of a single variable as a 0-d array, and not as a scalar.
        return wrap_new(cov(variables, {more, are_rows, ddof, frequencies, reliabilities, dtype}));
    });
    module.def("corrcoef", [](const Array& variables, OptionalArray more, bool are_rows,
                              std::optional<DType> dtype) {
        return corrcoef(variables,
                        {.more_variables = more, .rows_are_variables = are_rows, .dtype = dtype});
    });
}

void bind_grid_histograms(nb::module_& module) {
    nb::enum_<BinEstimator>(module, "BinEstimator")
        .value("auto", BinEstimator::automatic)
        .value("fd", BinEstimator::fd)
        .value("doane", BinEstimator::doane)
        .value("scott", BinEstimator::scott)
        .value("stone", BinEstimator::stone)
        .value("rice", BinEstimator::rice)
        .value("sturges", BinEstimator::sturges)
        .value("sqrt", BinEstimator::sqrt);
    module.def("estimate_bins", estimate_bins);
    module.def("histogramdd", [](const List<Array>& coordinates, const List<Array>& edges,
                                 OptionalArray weights, bool density) {
        GridBinning binning{.axes = {}, .weights = weights, .density = density};
        for (const Array& each : edges) binning.axes.push_back({.edges = each});
        return histogramdd(coordinates, binning).counts;
    });
}

void bind_sets(nb::module_& module) {
    module.def("sort_complex", sort_complex);
    module.def("union1d", union1d);
    module.def("intersect1d", intersect1d);
    module.def("intersect1d_with_indices", [](const Array& first, const Array& second) {
        const Intersection found = intersect1d_with_indices(first, second);
        return nb::make_tuple(found.values, found.first_indices, found.second_indices);
    });
    module.def("setxor1d", setxor1d);
    module.def("setdiff1d", setdiff1d);
}

void bind_calculus(nb::module_& module) {
    module.def("gradient",
               [](const Array& samples, const List<Operand>& spacing, OptionalAxes axes,
                  int edge_order) { return gradient(samples, {spacing, axes, edge_order}); });
    module.def("trapezoid", [](const Array& samples, OptionalArray x, const Operand& dx,
                               std::int64_t axis) { return trapezoid(samples, {x, dx, axis}); });
    module.def("ediff1d", ediff1d);
    module.def("unwrap",
               [](const Array& phases, const Scalar& period, std::optional<double> discontinuity,
                  std::int64_t axis) { return unwrap(phases, {period, discontinuity, axis}); });
    module.def("interp", [](const Array& x, const Array& xp, const Array& fp,
                            const std::optional<Operand>& left, const std::optional<Operand>& right,
                            std::optional<double> period) {
        return interp(x, xp, fp, {left, right, period});
    });
}

}  // namespace

void bind_statistics_functions(nb::module_& module) {
    bind_order_statistics(module);
    bind_covariances(module);
    bind_grid_histograms(module);
    bind_sets(module);
    bind_calculus(module);
}

}  // namespace anycl::python
