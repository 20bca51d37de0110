#include "emulation/rig.hpp"

#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>

#include "dispatch/driver.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

/// Starts only the driver that is asked for, which keeps each test quick.
std::pair<cl_platform_id, cl_device_id> find_device(const std::string& name) {
    setenv("LP_CL", "1", 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    const std::map<std::string, std::string> real{{"pocl", "libpocl.so.2"},
                                                  {"clover", "libMesaOpenCL.so.1"},
                                                  {"rusticl", "libRusticlOpenCL.so.1"}};
    const std::string file = real.contains(name) ? real.at(name) : ANYCL_SHIM;
    static std::map<std::string, dispatch::Driver> started;
    if (!started.contains(file)) started[file] = dispatch::start_driver(file, {});

    const dispatch::Driver& driver = started[file];
    for (std::size_t i = 0; i < driver.platforms.size(); ++i) {
        const auto& platform = driver.platforms[i];
        const bool is_wanted = real.contains(name) || driver.listing[i].name == "Shim " + name;
        if (is_wanted && !platform.devices.empty()) return {platform.id, platform.devices.front()};
    }
    throw std::runtime_error(file + " offers no device for " + name);
}

void check(cl_int code, const char* action) {
    if (code != CL_SUCCESS) throw std::runtime_error(text::concat(action, " gives ", code));
}

}  // namespace

Bytes Random::bytes(std::size_t size) {
    Bytes result(size);
    for (auto& byte : result) byte = static_cast<unsigned char>(engine_());
    return result;
}

cl_command_type command_type(cl_event event) {
    return ask<cl_command_type>(cl.clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}

cl_int status(cl_event event) {
    return ask<cl_int>(cl.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

Rig::Rig(const std::string& driver, bool out_of_order) {
    std::tie(platform, device) = find_device(driver);
    cl_int code = CL_SUCCESS;
    context =
        keep(cl.clCreateContext(nullptr, 1, &device, nullptr, nullptr, &code), cl.clReleaseContext);
    check(code, "creating a context");
    const cl_bitfield order = out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    queue =
        keep(cl.clCreateCommandQueue(context, device, order | CL_QUEUE_PROFILING_ENABLE, &code));
    check(code, "creating a queue");
}

Rig::~Rig() {
    EXPECT_OK(cl.clFinish(queue));
    for (; !releases_.empty(); releases_.pop_back()) EXPECT_OK(releases_.back()());
}

Kind Rig::support(const char* function) const {
    return dispatch::emulation::support_of(route(), *api::find_function(function)).kind;
}

cl_mem Rig::buffer(Bytes contents, cl_mem_flags flags) {
    cl_int code = CL_SUCCESS;
    cl_mem made = cl.clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, contents.size(),
                                    contents.data(), &code);
    check(code, "creating a buffer");
    return keep(made);
}

cl_mem Rig::image(cl_image_format format, Extent size, Bytes contents) {
    const cl_mem_object_type type = size[2] > 1 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    const cl_image_desc shape{type, size[0], size[1], size[2]};
    cl_int code = CL_SUCCESS;
    cl_mem made =
        cl.clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, contents.data(), &code);
    check(code, "creating an image");
    return keep(made);
}

cl_event Rig::user_event() {
    cl_int code = CL_SUCCESS;
    cl_event made = cl.clCreateUserEvent(context, &code);
    check(code, "creating a user event");
    return keep(made);
}

cl_kernel Rig::store_kernel() {
    const char* source = R"(
        kernel void store(global int* out, int value, local int* scratch) {
            scratch[0] = value;
            out[get_global_id(0)] = scratch[0] + get_global_id(0);
        })";
    cl_int code = CL_SUCCESS;
    cl_program program = keep(cl.clCreateProgramWithSource(context, 1, &source, nullptr, &code),
                              cl.clReleaseProgram);
    check(cl.clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "building");
    cl_kernel made = cl.clCreateKernel(program, "store", &code);
    check(code, "creating a kernel");
    return keep(made);
}

Bytes Rig::read(cl_mem buffer) const {
    Bytes bytes(ask<std::size_t>(cl.clGetMemObjectInfo, buffer, CL_MEM_SIZE));
    check(cl.clFinish(queue), "finishing");
    check(cl.clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr,
                                 nullptr),
          "reading");
    return bytes;
}

Bytes Rig::read_image(cl_mem image, Extent size) const {
    const auto pixel = ask<std::size_t>(cl.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    Bytes bytes(pixel * size[0] * size[1] * size[2]);
    const Extent origin{};
    check(cl.clFinish(queue), "finishing");
    check(cl.clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), size.data(), 0, 0,
                                bytes.data(), 0, nullptr, nullptr),
          "reading an image");
    return bytes;
}

cl_int Rig::run(cl_kernel kernel, cl_mem out) const {
    const std::size_t one = 1;
    check(cl.clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr),
          "launching");
    cl_int value = 0;
    std::memcpy(&value, read(out).data(), sizeof value);
    return value;
}

std::string driver_label(const testing::TestParamInfo<const char*>& info) {
    return text::replace_all(info.param, ".", "_");
}

}  // namespace anycl::test
