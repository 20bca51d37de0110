// The submodule `_core.signal`: convolution and polynomials.
#include <anycl/array/convolution.hpp>
#include <anycl/array/polynomials.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {

void bind_signal_functions(nb::module_& module) {
    module.def("convolve", [](const Array& left, const Array& right, int mode) {
        return convolve(left, right, static_cast<ConvolveMode>(mode));
    });
    module.def("correlate", [](const Array& left, const Array& right, int mode) {
        return correlate(left, right, static_cast<ConvolveMode>(mode));
    });

    module.def("vander", [](const Array& values, std::optional<std::int64_t> columns,
                            bool increasing) { return vander(values, {columns, increasing}); });
    module.def("polyval", polyval);
    module.def("polyadd", polyadd);
    module.def("polysub", polysub);
    module.def("polymul", polymul);
    module.def("polydiv", [](const Array& dividend, const Array& divisor) {
        const PolynomialDivision division = polydiv(dividend, divisor);
        return nb::make_tuple(division.quotient, division.remainder);
    });
    module.def("polyder", polyder);
    module.def("polyint", polyint);
}

}  // namespace anycl::python
