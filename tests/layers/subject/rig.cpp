#include "rig.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ranges>

namespace subject {
namespace {

// No pointer is const, as in many real programs.
constexpr const char* kernels = R"(kernel void set(global int* out, int value) {
    out[get_global_id(0)] = value;
}
kernel void increment(global int* from, global int* to) {
    to[get_global_id(0)] = from[get_global_id(0)] + 1;
}
kernel void poke(global int* bystander, global int* target, long index) {
    if (get_global_id(0) == 0) target[index] = bystander[0];
}
kernel void peek(global int* source, long index, global int* result) {
    if (get_global_id(0) == 0) result[0] = source[index];
})";

/// Rusticl's clFinish does not wait for commands that were flushed.
bool finish_needs_marker = false;

[[noreturn]] void fail(const char* what, cl_int code, std::source_location where) {
    std::fprintf(stderr, "%s:%u: %s (%d)\n", where.file_name(), where.line(), what, code);
    std::exit(3);
}

}  // namespace

void expect(bool holds, std::source_location where) {
    if (!holds) fail("wrong result", 0, where);
}

void check(cl_int error, std::source_location where) {
    if (error != CL_SUCCESS) fail("a call failed", error, where);
}

void expect_all(const Values& values, cl_int value, std::source_location where) {
    expect(values == Values(values.size(), value), where);
}

void require(bool is_there, const char* what) {
    if (!is_there) throw Unsupported{what};
}

void require_driver_without(const char* bug) {
    const char* bugs = std::getenv("ANYCL_TEST_DRIVER_BUGS");
    require(!bugs || !std::strstr(bugs, bug), bug);
}

void finish(cl_command_queue queue) {
    if (finish_needs_marker) check(clEnqueueMarkerWithWaitList(queue, 0, nullptr, nullptr));
    check(clFinish(queue));
}

void launch(cl_command_queue queue, cl_kernel kernel, const Order& order, Range range) {
    check(clEnqueueNDRangeKernel(queue, kernel, 1, range.start ? &range.start : nullptr,
                                 &range.count, &local_size, order.count(), order.list(),
                                 order.done));
}

void write(cl_command_queue queue, cl_mem buffer, const cl_int* from, const Order& order,
           Range range) {
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, range.offset(), range.size(), from,
                               order.count(), order.list(), order.done));
}

void read(cl_command_queue queue, cl_mem buffer, cl_int* to, const Order& order, Range range) {
    check(clEnqueueReadBuffer(queue, buffer, CL_FALSE, range.offset(), range.size(), to,
                              order.count(), order.list(), order.done));
}

void fill(cl_command_queue queue, cl_mem buffer, cl_int value, const Order& order, Range range) {
    check(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, range.offset(), range.size(),
                              order.count(), order.list(), order.done));
}

cl_int* map(cl_command_queue queue, cl_mem buffer, cl_map_flags flags, Range range) {
    cl_int error = CL_SUCCESS;
    void* mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, range.offset(), range.size(),
                                      0, nullptr, nullptr, &error);
    check(error);
    return static_cast<cl_int*>(mapped);
}

void unmap(cl_command_queue queue, cl_mem buffer, cl_int* mapped) {
    check(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr));
}

Values download(cl_command_queue queue, cl_mem buffer, const Order& order, Range range) {
    Values values(range.count);
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, range.offset(), range.size(), values.data(),
                              order.count(), order.list(), order.done));
    return values;
}

cl_program build(cl_context context, const char* source, const char* options) {
    cl_int error = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &error);
    check(error);
    check(clBuildProgram(program, 0, nullptr, options, nullptr, nullptr));
    return program;
}

Rig::Rig() {
    check(clGetPlatformIDs(1, &platform, nullptr));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr));
    finish_needs_marker = is_on("rusticl");
    if (is_on("Direct")) local_size = 1;
    cl_int error = CL_SUCCESS;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &error);
    check(error);
}

Rig::~Rig() {
    if (program_) check(clReleaseProgram(program_));
    check(clReleaseContext(context));
}

void Rig::end_scenario() {
    for (cl_command_queue each : queues_) finish(each);
    for (cl_event each : events_) {
        if (each) check(clReleaseEvent(each));
    }
    for (cl_kernel each : kernels_) check(clReleaseKernel(each));
    // NVIDIA's driver can crash if a buffer is released before its sub-buffers.
    for (cl_mem each : std::views::reverse(memory_)) check(clReleaseMemObject(each));
    for (cl_command_queue each : queues_) check(clReleaseCommandQueue(each));
    events_.clear();
    kernels_.clear();
    memory_.clear();
    queues_.clear();
}

cl_command_queue Rig::queue(cl_command_queue_properties properties) {
    const auto offered = ask<cl_bitfield>(clGetDeviceInfo, device, CL_DEVICE_QUEUE_PROPERTIES);
    require((offered & properties) == properties, "this kind of queue");
    cl_int error = CL_SUCCESS;
    queues_.push_back(clCreateCommandQueue(context, device, properties, &error));
    check(error);
    return queues_.back();
}

cl_mem Rig::own(cl_mem memory) {
    expect(memory != nullptr);
    return memory_.emplace_back(memory);
}

cl_mem Rig::unwritten_buffer(cl_mem_flags flags, std::size_t count) {
    return own(clCreateBuffer(context, flags, count * sizeof(cl_int), nullptr, nullptr));
}

cl_mem Rig::buffer(cl_int value, std::size_t count) {
    Values values(count, value);
    return own(clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                              count * sizeof(cl_int), values.data(), nullptr));
}

cl_mem Rig::sub_buffer(cl_mem parent, Range range, cl_mem_flags flags) {
    const cl_buffer_region region{range.offset(), range.size()};
    return own(clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
}

cl_event* Rig::event() { return &events_.emplace_back(); }

cl_event Rig::user_event() { return events_.emplace_back(clCreateUserEvent(context, nullptr)); }

cl_program Rig::program() {
    if (!program_) program_ = build(context, kernels);
    return program_;
}

cl_kernel Rig::bare_kernel(const char* name) {
    cl_int error = CL_SUCCESS;
    kernels_.push_back(clCreateKernel(program(), name, &error));
    check(error);
    return kernels_.back();
}

bool Rig::is_on(const char* platform_name) const {
    char name[256] = "";
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr));
    return std::strcmp(name, platform_name) == 0;
}

bool Rig::has_extension(const char* name) const {
    std::size_t size = 0;
    check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, nullptr, &size));
    std::vector<char> names(size + 1);
    check(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, names.data(), nullptr));
    return std::strstr(names.data(), name) != nullptr;
}

}  // namespace subject
