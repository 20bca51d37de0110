// Running sums, selection by masks, and the scans that users define.
#include "array_custom.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// Converts an object that has the attributes of a CustomScan.
CustomScan scan_from(nb::handle code) {
    const auto text = [&](const char* name) { return nb::cast<std::string>(code.attr(name)); };
    return {.input = text("input"),
            .combine = text("combine"),
            .neutral = text("neutral"),
            .output = text("output"),
            .dtype = convert<DType>(code.attr("dtype")),
            .type = text("type"),
            .starts_segment = text("starts_segment"),
            .before_input = text("before_input"),
            .index = convert<DType>(code.attr("index")),
            .is_sequential = nb::cast<bool>(code.attr("is_sequential"))};
}

void bind_built_in_scans(nb::module_& module) {
    using Axis = std::optional<std::int64_t>;
    using Type = std::optional<DType>;
    module.def("cumsum", [](const Array& array, std::optional<std::int64_t> axis,
                            std::optional<DType> dtype) { return cumsum(array, axis, dtype); });
    module.def("cumprod", [](const Array& array, std::optional<std::int64_t> axis,
                             std::optional<DType> dtype) { return cumprod(array, axis, dtype); });
    module.def("nancumsum", nancumsum);
    module.def("nancumprod", nancumprod);
    module.def("cumulative_sum", [](const Array& array, Axis axis, Type dtype, bool initial) {
        return cumulative_sum(array, {axis, dtype, initial});
    });
    module.def("cumulative_prod", [](const Array& array, Axis axis, Type dtype, bool initial) {
        return cumulative_prod(array, {axis, dtype, initial});
    });
    module.def("count_nonzero",
               [](const Array& array, const std::optional<Axes>& axes, bool keep_dims) {
                   return count_nonzero(array, {axes, keep_dims});
               });
    module.def("flatnonzero", flatnonzero);
    module.def("nonzero", nonzero);
    module.def("argwhere", argwhere);
    module.def("compress", nb::overload_cast<const Array&, const Array&, std::int64_t>(compress));
    module.def("extract", extract);
}

}  // namespace

void bind_array_scans(nb::module_& module) {
    bind_built_in_scans(module);
    using Text = const std::string&;
    nb::class_<ScanKernel>(module, "ScanKernel")
        .def("route", code_path_of<ScanKernel>)
        .def("kernels",
             [](const ScanKernel& self, const Placement& placement) {
                 return kernel_addresses(*self.program(placement));
             })
        .def("__init__",
             [](ScanKernel* self, nb::handle declared, nb::handle code, Text name, Text preamble,
                Text options) {
                 new (self) ScanKernel(parameters_from(declared), scan_from(code),
                                       {name, preamble, options});
             })
        .def(
            "run",
            [](const ScanKernel& self, const nb::tuple& objects,
               const std::optional<Placement>& placement, std::optional<std::int64_t> size,
               const List<Event>& after) {
                CustomCall call{.after = after, .placement = placement};
                if (size) call.range = Slice::Range{0, 1, *size};
                return wrap(self.run(CustomArguments(objects), call));
            },
            nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none());
}

}  // namespace anycl::python
