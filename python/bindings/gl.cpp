// Sharing with OpenGL. The package has checked that the devices offer it.
#include "bindings.hpp"

namespace anycl::python {
namespace {

nb::tuple object_info(const Memory& memory) {
    cl_gl_object_type type = 0;
    cl_GLuint name = 0;
    ANYCL_CALL(clGetGLObjectInfo)(memory.raw(), &type, &name);
    return nb::make_tuple(type, name);
}

cl_GLint texture_info(const Memory& memory, cl_gl_texture_info query) {
    cl_GLint answer = 0;
    ANYCL_CALL(clGetGLTextureInfo)(memory.raw(), query, sizeof answer, &answer, nullptr);
    return answer;
}

nb::list context_devices(const List<std::int64_t>& properties, cl_gl_context_info query) {
    const auto call = ANYCL_CALL(clGetGLContextInfoKHR);
    const auto list = terminated<cl_context_properties>(properties);
    std::size_t size = 0;
    call(list.data(), query, 0U, nullptr, &size);
    std::vector<cl_device_id> ids(size / sizeof(cl_device_id));
    if (!ids.empty()) call(list.data(), query, size, ids.data(), nullptr);
    return hand_over_all(runtime::wrap_all<Device>(ids, Ownership::retain));
}

nb::object pass_objects(const Queue& queue, bool is_acquiring, const List<Memory>& memory,
                        const List<Event>& after) {
    const auto call = is_acquiring ? ANYCL_CALL(clEnqueueAcquireGLObjects)
                                   : ANYCL_CALL(clEnqueueReleaseGLObjects);
    const runtime::RawList<cl_mem> objects(memory);
    return wrap(call.enqueue(after, queue.raw(), objects.size(), objects.data()));
}

}  // namespace

void bind_gl(nb::module_& module) {
    module.def("create_gl_buffer", [](const Context& context, cl_mem_flags flags, cl_GLuint name) {
        return address_of(ANYCL_CALL(clCreateFromGLBuffer).create(context.raw(), flags, name));
    });
    module.def("create_gl_renderbuffer",
               [](const Context& context, cl_mem_flags flags, cl_GLuint name) {
                   return address_of(
                       ANYCL_CALL(clCreateFromGLRenderbuffer).create(context.raw(), flags, name));
               });
    module.def("create_gl_texture", [](const Context& context, cl_mem_flags flags, cl_GLenum target,
                                       cl_GLint level, cl_GLuint name) {
        return address_of(
            ANYCL_CALL(clCreateFromGLTexture).create(context.raw(), flags, target, level, name));
    });
    module.def("gl_object_info", object_info);
    module.def("gl_texture_info", texture_info);
    module.def("gl_context_devices", context_devices);
    module.def("pass_gl_objects", pass_objects);
}

}  // namespace anycl::python
