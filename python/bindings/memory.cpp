// Making buffers, images, pipes and samplers.
#include "bindings.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

using Properties = List<std::int64_t>;

/// `host` is zero, or the address of at least `size` bytes.
Address create_buffer(const Context& context, cl_mem_flags flags, Size size, Address host) {
    if (host == 0) return hand_over(Buffer(context, size.value, flags));
    return hand_over(without_gil(
        [&] { return Buffer(context, ConstHostMemory(at<void*>(host), size), flags); }));
}

cl_image_desc describe_image(nb::handle descriptor) {
    const auto shape = convert<Extent>(descriptor.attr("shape")).padded(1);
    const auto pitches = convert<Extent>(descriptor.attr("pitches"));
    const nb::object buffer = descriptor.attr("buffer");
    cl_image_desc description{};
    description.image_type = nb::cast<cl_mem_object_type>(descriptor.attr("image_type"));
    description.image_width = shape[0];
    description.image_height = shape[1];
    description.image_depth = shape[2];
    description.image_array_size = convert<Size>(descriptor.attr("array_size"));
    description.image_row_pitch = pitches[0];
    description.image_slice_pitch = pitches[1];
    description.num_mip_levels = nb::cast<cl_uint>(descriptor.attr("num_mip_levels"));
    description.num_samples = nb::cast<cl_uint>(descriptor.attr("num_samples"));
    if (!buffer.is_none()) description.buffer = convert<Memory>(buffer).raw();
    return description;
}

Address create_image(const Context& context, cl_mem_flags flags, cl_channel_order order,
                     cl_channel_type type, nb::handle descriptor, Address host) {
    const cl_image_desc description = describe_image(descriptor);
    return hand_over(without_gil([&] {
        return Image::from_description(context, {order, type}, description, flags, at<void*>(host));
    }));
}

nb::list image_formats(const Context& context, cl_mem_flags flags, cl_mem_object_type type) {
    nb::list formats;
    for (const cl_image_format& format : context.image_formats(type, flags)) {
        formats.append(nb::make_tuple(format.image_channel_order, format.image_channel_data_type));
    }
    return formats;
}

Address create_pipe(const Context& context, cl_mem_flags flags, cl_uint packet_size,
                    cl_uint max_packets, const Properties& properties) {
    const auto list = terminated<cl_pipe_properties>(properties);
    return address_of(ANYCL_CALL(clCreatePipe)
                          .create(context.raw(), flags, packet_size, max_packets,
                                  properties.empty() ? nullptr : list.data()));
}

void bind_samplers(nb::module_& module) {
    bind_handle<Sampler>(module, "Sampler");
    module.def("create_sampler", [](const Context& context, bool normalized,
                                    cl_addressing_mode addressing, cl_filter_mode filter) {
        return hand_over(Sampler(context, normalized, addressing, filter));
    });
    module.def("create_sampler_with", [](const Context& context, const Properties& properties) {
        const auto list = terminated<cl_sampler_properties>(properties);
        return address_of(
            ANYCL_CALL(clCreateSamplerWithProperties).create(context.raw(), list.data()));
    });
}

}  // namespace

void bind_memory(nb::module_& module) {
    bind_handle<Memory>(module, "Memory").def("_drop", [](Object<Memory>& self) {
        self.handle = {};
        drop_kept();
    });
    nb::class_<HostView>(module, "HostView")
        .def(nb::init<nb::handle, bool>())
        .def_prop_ro("address",
                     [](const HostView& self) { return address_of(self.bytes().data()); })
        .def_prop_ro("size", [](const HostView& self) { return self.bytes().size(); });
    nb::class_<LocalMemory>(module, "LocalMemory")
        .def("__init__", [](LocalMemory* self, Size size) { new (self) LocalMemory{size}; })
        .def_ro("size", &LocalMemory::size, "In bytes.");

    module.def("create_buffer", create_buffer);
    module.def("create_sub_buffer",
               [](const Buffer& buffer, Size origin, Size size, cl_mem_flags flags) {
                   return hand_over(buffer.sub_buffer(origin, size, flags));
               });
    module.def("create_image", create_image);
    module.def("image_formats", image_formats);
    module.def("create_pipe", create_pipe);
    module.def("keep_until_destroyed", keep_until_destroyed);
    bind_samplers(module);
}

}  // namespace anycl::python
