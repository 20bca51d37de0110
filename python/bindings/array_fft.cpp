// The submodule `_core.fft`: Fourier transforms.
#include <anycl/array/fft.hpp>

#include "algorithms/fft/axis_transform.hpp"
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// The reference is never released, because daemon threads may outlive the module.
nb::handle host_transform;

nb::object memory_view(const void* data, std::size_t size, int access) {
    return nb::steal(PyMemoryView_FromMemory(static_cast<char*>(const_cast<void*>(data)),
                                             static_cast<Py_ssize_t>(size), access));
}

void call_host_transform(const engine::AxisTransform& transform, ConstHostMemory input,
                         HostMemory output) {
    try {
        host_transform(nb::make_tuple(wrap(transform.input_shape()), wrap(transform.input_type()),
                                      memory_view(input.data(), input.size(), PyBUF_READ)),
                       nb::make_tuple(wrap(transform.output_shape()), wrap(transform.output_type()),
                                      memory_view(output.data(), output.size(), PyBUF_WRITE)),
                       transform.length, transform.is_inverse, transform.is_normalized);
    } catch (const nb::python_error& error) {
        // The traceback's frames would keep views of memory that is about to be unmapped.
        PyException_SetTraceback(error.value().ptr(), Py_None);
        throw;
    }
}

template <Array (*Transform)(const ArrayArg&, const fft::Options&)>
Array along_one_axis(const Array& array, std::optional<std::int64_t> length, std::int64_t axis,
                     int norm) {
    return Transform(array, {length, axis, static_cast<fft::Norm>(norm)});
}

template <Array (*Transform)(const ArrayArg&, const fft::NdOptions&)>
Array along_several_axes(const Array& array, const std::optional<Shape>& lengths,
                         const std::optional<Axes>& axes, int norm) {
    return Transform(array, {lengths, axes, static_cast<fft::Norm>(norm)});
}

}  // namespace

void bind_fft_functions(nb::module_& module) {
    module.def("set_host_transform", [](nb::handle function) {
        host_transform = function.inc_ref();
        engine::host_fft = call_host_transform;
    });

    module.def("fft", along_one_axis<fft::fft>);
    module.def("ifft", along_one_axis<fft::ifft>);
    module.def("rfft", along_one_axis<fft::rfft>);
    module.def("irfft", along_one_axis<fft::irfft>);
    module.def("hfft", along_one_axis<fft::hfft>);
    module.def("ihfft", along_one_axis<fft::ihfft>);
    module.def("fftn", along_several_axes<fft::fftn>);
    module.def("ifftn", along_several_axes<fft::ifftn>);
    module.def("rfftn", along_several_axes<fft::rfftn>);
    module.def("irfftn", along_several_axes<fft::irfftn>);

    module.def("fftfreq", fft::fftfreq);
    module.def("rfftfreq", fft::rfftfreq);
    module.def("fftshift", fft::fftshift);
    module.def("ifftshift", fft::ifftshift);
}

}  // namespace anycl::python
