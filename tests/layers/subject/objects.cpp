// Sound programs that look closely at their objects. What they print must not change under a tool.
#include <atomic>
#include <cstdio>
#include <thread>

#include "rig.hpp"

namespace subject {
namespace {

/// Prints the error and the answer as they are. Handles would differ from run to run.
void print_answer(auto get_info, auto handle, cl_uint query) {
    cl_ulong words[8]{};
    std::size_t size = 0;
    const cl_int error = get_info(handle, query, sizeof words, words, &size);
    std::printf("  %#x: error %d, %d bytes:", query, error, error ? 0 : static_cast<int>(size));
    for (std::size_t i = 0; !error && i * sizeof *words < size; ++i)
        std::printf(" %#x", static_cast<unsigned>(words[i]));
    std::puts("");
}

void describe(const Rig& rig, cl_mem memory, cl_mem parent = nullptr, void* host = nullptr) {
    for (cl_uint query : {CL_MEM_TYPE, CL_MEM_FLAGS, CL_MEM_SIZE, CL_MEM_MAP_COUNT, CL_MEM_OFFSET,
                          CL_MEM_REFERENCE_COUNT, CL_MEM_USES_SVM_POINTER, CL_MEM_PROPERTIES})
        print_answer(clGetMemObjectInfo, memory, query);
    expect(ask<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) == rig.context);
    expect(ask<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT) == parent);
    std::printf("  host pointer as given: %d\n",
                ask<void*>(clGetMemObjectInfo, memory, CL_MEM_HOST_PTR) == host);
}

void memory_answers(Rig& rig) {
    alignas(4096) static cl_int host[2 * length];
    for (cl_mem_flags flags :
         {0, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY,
          CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, CL_MEM_HOST_NO_ACCESS,
          CL_MEM_USE_HOST_PTR}) {
        const bool uses = flags & CL_MEM_USE_HOST_PTR;
        const bool copies = flags & CL_MEM_COPY_HOST_PTR;
        auto* buffer = rig.own(clCreateBuffer(rig.context, flags, sizeof host,
                                              uses || copies ? host : nullptr, nullptr));
        describe(rig, buffer, nullptr, uses ? host : nullptr);
        describe(rig, rig.sub_buffer(buffer, {length}), buffer, uses ? host + length : nullptr);
    }
}

/// The driver refuses each of these, and a guard zone must not change its mind.
void refused_sub_buffers(Rig& rig) {
    const auto attempt = [&rig](cl_mem parent, cl_mem_flags flags, cl_buffer_region region) {
        cl_int error = CL_SUCCESS;
        cl_mem made =
            clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
        if (made) rig.own(made);
        std::printf("  error %d\n", error);
    };
    auto* buffer = rig.buffer();
    attempt(rig.sub_buffer(buffer, {}), 0, {0, 4});
    // NVIDIA's driver accepts this one, against the specification.
    if (!rig.is_on("NVIDIA CUDA")) attempt(buffer, 0, {0, bytes + 4});
    attempt(buffer, 0, {bytes, 4});
    attempt(buffer, 0, {4, 4});
    attempt(rig.unwritten_buffer(CL_MEM_READ_ONLY), CL_MEM_WRITE_ONLY, {0, 4});
    attempt(rig.unwritten_buffer(CL_MEM_HOST_NO_ACCESS), CL_MEM_HOST_READ_ONLY, {0, 4});
}

void no_host_access(Rig& rig) {
    auto* queue = rig.queue();
    Values ones(length, 1);
    auto* hidden = rig.own(clCreateBuffer(rig.context, CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR,
                                          bytes, ones.data(), nullptr));
    ones.assign(length, -1);
    auto* result = rig.unwritten_buffer(CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY);
    launch(queue, rig.kernel("increment", hidden, hidden));
    launch(queue, rig.kernel("increment", hidden, result));
    expect_all(download(queue, result), 3);
}

/// The callbacks get the program's own handle, the latest first, once the last child has gone.
void destructor_callbacks(Rig& rig) {
    static cl_mem buffer;
    static std::atomic<int> calls;
    static int turns[] = {1, 0};
    calls = 0;
    buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    const auto note = [](cl_mem gone, void* turn) CL_CALLBACK {
        expect(gone == buffer && *static_cast<int*>(turn) == calls);
        ++calls;
    };
    for (int& turn : turns) check(clSetMemObjectDestructorCallback(buffer, note, &turn));
    auto* child = rig.sub_buffer(buffer, {});
    check(clReleaseMemObject(buffer));
    auto* queue = rig.queue();
    launch(queue, rig.kernel("set", child, 1));
    expect_all(download(queue, child), 1);
    expect(calls == 0);
    rig.end_scenario();
    while (calls < 2) std::this_thread::yield();
}

void source_freed_by_destructor(Rig& rig) {
    auto* queue = rig.queue();
    auto* source = new Values(length, 1);
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    const auto free_source = [](cl_mem, void* values) CL_CALLBACK {
        static_cast<Values*>(values)->assign(length, -1);
        delete static_cast<Values*>(values);
    };
    check(clSetMemObjectDestructorCallback(buffer, free_source, source));
    write(queue, buffer, source->data());
    check(clReleaseMemObject(buffer));
    finish(queue);
}

void image_from_buffer(Rig& rig) {
    require(!rig.is_on("rusticl"), "images made from buffers with guard zones");
    require(ask<cl_bool>(clGetDeviceInfo, rig.device, CL_DEVICE_IMAGE_SUPPORT), "images");
    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = length};
    shape.buffer = buffer;
    auto* image = rig.own(clCreateImage(rig.context, 0, &format, &shape, nullptr, nullptr));
    std::printf("  the image knows its buffer: %d\n",
                ask<cl_mem>(clGetImageInfo, image, CL_IMAGE_BUFFER) == buffer);
    const Values pixels(length, 0x01020304);
    const std::size_t origin[] = {0, 0, 0};
    const std::size_t region[] = {length, 1, 1};
    check(clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, pixels.data(), 0,
                              nullptr, nullptr));
    std::printf("  the buffer has its pixels: %d\n", download(queue, buffer) == pixels);
}

void parents_through_children(Rig& rig) {
    cl_context context = clCreateContext(nullptr, 1, &rig.device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, rig.device, 0, nullptr);
    cl_program program = build(context, "kernel void empty() {}", "-DCHILD");
    cl_kernel kernel = clCreateKernel(program, "empty", nullptr);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    check(clReleaseProgram(program));
    check(clReleaseContext(context));

    // Intel's runtime refuses a parent that only its children keep.
    if (!rig.is_on("Intel(R) OpenCL")) {
        program = ask<cl_program>(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
        expect(ask<cl_uint>(clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES) == 1);
        context = ask<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
        check(clRetainContext(context));
        check(clReleaseMemObject(clCreateBuffer(context, 0, bytes, nullptr, nullptr)));
        check(clReleaseContext(context));
    }
    fill(queue, buffer, 1);
    expect_all(download(queue, buffer), 1);
    check(clReleaseMemObject(buffer));
    check(clReleaseKernel(kernel));
    check(clReleaseCommandQueue(queue));
}

void event_in_callback_after_release(Rig& rig) {
    static std::atomic<bool> has_looked;
    has_looked = false;
    auto* queue = rig.queue();
    auto* gate = rig.user_event();
    cl_event event = nullptr;
    launch(queue, rig.kernel("set", rig.buffer(), 1), {{gate}, &event});
    const auto look = [](cl_event done, cl_int, void*) CL_CALLBACK {
        // Intel's runtime refuses this, unless a layer still holds the event.
        cl_command_type type = 0;
        clGetEventInfo(done, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
        has_looked = true;
    };
    check(clSetEventCallback(event, CL_COMPLETE, look, nullptr));
    check(clReleaseEvent(event));
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    finish(queue);
    while (!has_looked) std::this_thread::yield();
}

/// A driver soon hands out the same addresses again, and keeps a buffer that a command needs.
void short_lived_objects(Rig& rig) {
    auto* queue = rig.queue();
    auto* result = rig.unwritten_buffer();
    for (int round = 0; round < 20; ++round) {
        cl_mem scratch = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
        cl_event event = nullptr;
        fill(queue, scratch, round, {.done = &event});
        launch(queue, rig.kernel("increment", scratch, result), {{event}});
        check(clReleaseEvent(event));
        check(clReleaseMemObject(scratch));
        expect_all(download(queue, result), round + 1);
    }
}

void failed_queries(Rig& rig) {
    char room = 0;
    cl_device_id device = nullptr;
    expect(clGetDeviceInfo(rig.device, 0x7654, 1, &room, nullptr) != CL_SUCCESS);
    expect(clGetMemObjectInfo(rig.buffer(), CL_MEM_SIZE, 1, &room, nullptr) != CL_SUCCESS);
    std::printf("  error %d\n",
                clGetDeviceIDs(rig.platform, CL_DEVICE_TYPE_CUSTOM, 1, &device, nullptr));
    expect(!clGetExtensionFunctionAddressForPlatform(rig.platform, "clNoSuchFunctionACME"));
}

void describe_profiling(Rig& rig, cl_command_queue queue) {
    print_answer(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
    print_answer(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY);
    auto* event = rig.event();
    launch(queue, rig.kernel("set", rig.buffer(), 1), {.done = event});
    finish(queue);
    cl_ulong time = 0;
    std::printf("  profiling: error %d\n", clGetEventProfilingInfo(*event, CL_PROFILING_COMMAND_END,
                                                                   sizeof time, &time, nullptr));
}

void profiling_answers(Rig& rig) {
    describe_profiling(rig, rig.queue());
    describe_profiling(rig, rig.queue(CL_QUEUE_PROFILING_ENABLE));
    const cl_queue_properties empty[] = {0};
    const cl_queue_properties plain[] = {CL_QUEUE_PROPERTIES, 0, 0};
    const cl_queue_properties timed[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    for (const auto* list : std::vector<const cl_queue_properties*>{nullptr, empty, plain, timed}) {
        // NVIDIA's driver reports an empty list as none, against the specification.
        if (list == empty && rig.is_on("NVIDIA CUDA")) continue;
        auto* queue = clCreateCommandQueueWithProperties(rig.context, rig.device, list, nullptr);
        describe_profiling(rig, queue);
        check(clReleaseCommandQueue(queue));
    }
}

}  // namespace

Scenarios objects() {
    return {
        {"memory-answers", memory_answers},
        {"refused-sub-buffers", refused_sub_buffers},
        {"no-host-access", no_host_access},
        {"destructor-callbacks", destructor_callbacks},
        {"source-freed-by-destructor", source_freed_by_destructor},
        {"image-from-buffer", image_from_buffer},
        {"parents-through-children", parents_through_children},
        {"event-in-callback", event_in_callback_after_release},
        {"short-lived-objects", short_lived_objects},
        {"failed-queries", failed_queries},
        {"profiling-answers", profiling_answers},
    };
}

}  // namespace subject
