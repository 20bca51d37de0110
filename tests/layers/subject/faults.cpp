// One planted fault in each scenario, and a sound twin that differs as little as it can.
#include <string>

#include "rig.hpp"

namespace subject {
namespace {

/// An odd length shows whether a guard starts at the buffer's very end.
constexpr cl_long odd_length = 1001;
constexpr Range one_group{0, group_size};

void poke(Rig& rig, cl_long sound_index, cl_long faulty_index, int times = 1) {
    auto* queue = rig.queue();
    auto* target = rig.buffer(0, odd_length);
    const cl_long index = rig.is_sound ? sound_index : faulty_index;
    auto* kernel = rig.kernel("poke", rig.buffer(0x12345678), target, index);
    for (int i = 0; i < times; ++i) {
        launch(queue, kernel, {}, one_group);
        const Values values = download(queue, target, {}, {0, odd_length});
        expect(!rig.is_sound || values[static_cast<std::size_t>(index)] == 0x12345678);
    }
}

/// The usual way to overrun: a global size that was rounded up, and no test in the kernel.
void round_up(Rig& rig) {
    auto* target = rig.unwritten_buffer(CL_MEM_WRITE_ONLY, rig.is_sound ? length : odd_length);
    launch(rig.queue(), rig.kernel("set", target, 0x12345678));
}

void read_past_the_end(Rig& rig) {
    auto* queue = rig.queue();
    auto* result = rig.buffer();
    const cl_long index = rig.is_sound ? odd_length - 1 : odd_length;
    launch(queue, rig.kernel("peek", rig.buffer(7, odd_length), index, result), {}, one_group);
    expect(download(queue, result)[0] == 7 || !rig.is_sound);
}

void write_wildly(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.buffer();
    const cl_long index = rig.is_sound ? 0 : cl_long{1} << 40;
    auto* before = rig.kernel("set", buffer, 1);
    auto* wild = rig.kernel("poke", buffer, rig.buffer(), index);
    auto* after = rig.kernel("increment", buffer, buffer);
    for (auto* kernel : {before, before, wild, after, after}) launch(queue, kernel);
    finish(queue);
    expect_all(download(queue, buffer), 3);
}

/// The wait list that only the sound twin has.
Order after_if_sound(const Rig& rig, cl_command_queue queue, cl_event event) {
    check(clFlush(queue));
    return rig.is_sound ? Order{{event}} : Order{};
}

void race_transfers(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.buffer();
    auto* filled = rig.event();
    fill(queue, buffer, 1, {.done = filled});
    const Values values = download(rig.queue(), buffer, after_if_sound(rig, queue, *filled));
    if (rig.is_sound) expect_all(values, 1);
}

void race_kernel_and_read(Rig& rig, cl_command_queue first, cl_command_queue second) {
    auto* buffer = rig.buffer();
    auto* launched = rig.event();
    launch(first, rig.kernel("set", buffer, 1), {.done = launched});
    const Values values = download(second, buffer, after_if_sound(rig, first, *launched));
    if (rig.is_sound) expect_all(values, 1);
}

void race_out_of_order(Rig& rig) {
    auto* queue = rig.out_of_order_queue();
    race_kernel_and_read(rig, queue, queue);
}

void race_kernels(Rig& rig) {
    auto* first = rig.queue();
    auto* second = rig.queue();
    auto* shared = rig.buffer();
    auto* result = rig.buffer();
    auto* launched = rig.event();
    auto* consumer = rig.kernel("increment", shared, result);
    launch(first, rig.kernel("set", shared, 1), {.done = launched});
    launch(second, consumer, after_if_sound(rig, first, *launched));
    const Values values = download(second, result);
    if (rig.is_sound) expect_all(values, 2);
}

void race_sub_buffers(Rig& rig) {
    auto* parent = rig.buffer(0, 3 * length);
    auto* low = rig.sub_buffer(parent, {0, 2 * length});
    auto* high = rig.sub_buffer(parent, {length, 2 * length});
    fill(rig.queue(), low, 1, {}, {rig.is_sound ? 0 : length});
    fill(rig.queue(), high, 2);
}

void launch_on_mapped(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.buffer();
    cl_int* mapped = map(queue, buffer, CL_MAP_WRITE);
    if (rig.is_sound) unmap(queue, buffer, mapped);
    launch(queue, rig.kernel("set", buffer, 1));
    if (!rig.is_sound) unmap(queue, buffer, mapped);
}

void change_host_memory(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.buffer();
    auto* gate = rig.user_event();
    Values host(length, 1);
    write(queue, buffer, host.data(), {{gate}});
    if (!rig.is_sound) host.assign(length, 2);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    finish(queue);
    host.assign(length, 2);
    if (rig.is_sound) expect_all(download(queue, buffer), 1);
}

void use_released_buffer(Rig& rig) {
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    if (rig.is_sound) check(clRetainMemObject(rig.own(buffer)));
    check(clReleaseMemObject(buffer));
    std::size_t size = 0;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
    expect(!rig.is_sound || size == bytes);
}

void release_twice(Rig& rig) {
    cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    if (rig.is_sound) check(clRetainMemObject(buffer));
    check(clReleaseMemObject(buffer));
    clReleaseMemObject(buffer);
}

void use_released_event(Rig& rig) {
    cl_event event = nullptr;
    auto* queue = rig.queue();
    fill(queue, rig.buffer(), 1, {.done = &event});
    finish(queue);
    if (rig.is_sound) check(clRetainEvent(*rig.event() = event));
    check(clReleaseEvent(event));
    cl_command_type type = 0;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
    expect(!rig.is_sound || type != 0);
}

void download_unwritten(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    if (rig.is_sound) fill(queue, buffer, 1);
    download(queue, buffer);
}

void launch_on_unwritten(Rig& rig) {
    auto* queue = rig.queue();
    auto* input = rig.unwritten_buffer(CL_MEM_READ_ONLY);
    if (rig.is_sound) fill(queue, input, 1);
    launch(queue, rig.kernel("increment", input, rig.buffer()));
}

void expect_refusal(const Rig& rig, cl_int error) { expect(rig.is_sound == (error == CL_SUCCESS)); }

void read_too_much(Rig& rig) {
    Values host(2 * length);
    const std::size_t size = rig.is_sound ? bytes : 5000;
    expect_refusal(rig, clEnqueueReadBuffer(rig.queue(), rig.buffer(), CL_TRUE, 0, size,
                                            host.data(), 0, nullptr, nullptr));
}

void launch_huge_group(Rig& rig) {
    const std::size_t size = rig.is_sound ? local_size : 1048576;
    auto* kernel = rig.kernel("poke", rig.buffer(), rig.buffer(), cl_long{0});
    expect_refusal(rig, clEnqueueNDRangeKernel(rig.queue(), kernel, 1, nullptr, &size, &size, 0,
                                               nullptr, nullptr));
}

void forget_an_argument(Rig& rig) {
    auto* buffer = rig.buffer();
    auto* kernel = rig.is_sound ? rig.kernel("set", buffer, 1) : rig.kernel("set", buffer);
    expect_refusal(rig, clEnqueueNDRangeKernel(rig.queue(), kernel, 1, nullptr, &length,
                                               &local_size, 0, nullptr, nullptr));
}

void pass_wrong_size(Rig& rig) {
    const cl_long value = 0;
    const std::size_t size = rig.is_sound ? sizeof(cl_int) : sizeof value;
    expect_refusal(rig, clSetKernelArg(rig.kernel("set"), 1, size, &value));
}

void create_empty_buffer(Rig& rig) {
    cl_int error = CL_SUCCESS;
    cl_mem made = clCreateBuffer(rig.context, CL_MEM_READ_ONLY, rig.is_sound, nullptr, &error);
    expect_refusal(rig, error);
    if (made) rig.own(made);
}

void build_bad_source(Rig& rig) {
    const char* source = rig.is_sound ? "kernel void empty() {}" : "kernel void empty() { x; }";
    cl_program program = clCreateProgramWithSource(rig.context, 1, &source, nullptr, nullptr);
    expect_refusal(rig, clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
    check(clReleaseProgram(program));
}

void ask_for_hostile_name(Rig& rig) {
    std::string name = rig.is_sound ? "set" : "a\"b\\c\n\x1b[2J{}%s%n";
    // Rusticl aborts on text that is not UTF-8.
    if (!rig.is_sound && !rig.is_on("rusticl")) name += "\xff\xc3";
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(rig.program(), name.c_str(), &error);
    expect_refusal(rig, error);
    if (kernel) check(clReleaseKernel(kernel));
}

void leak(Rig& rig) {
    for (int i = 0; i < 3; ++i) {
        cl_mem buffer = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
        if (rig.is_sound) rig.own(buffer);
    }
}

}  // namespace

Scenarios faults() {
    return {
        {"write-past", [](Rig& rig) { poke(rig, odd_length - 1, odd_length); }},
        {"write-far-past", [](Rig& rig) { poke(rig, odd_length - 1, odd_length + 1023); }},
        {"write-before", [](Rig& rig) { poke(rig, 0, -1); }},
        {"write-far-before", [](Rig& rig) { poke(rig, 0, -1024); }},
        {"write-past-five-times", [](Rig& rig) { poke(rig, odd_length - 1, odd_length, 5); }},
        {"rounded-up-size", round_up},
        {"read-past", read_past_the_end},
        {"wild-write", write_wildly},
        {"race-transfers", race_transfers},
        {"race-kernel-read", [](Rig& rig) { race_kernel_and_read(rig, rig.queue(), rig.queue()); }},
        {"race-out-of-order", race_out_of_order},
        {"race-kernels", race_kernels},
        {"race-sub-buffers", race_sub_buffers},
        {"launch-on-mapped", launch_on_mapped},
        {"change-host-memory", change_host_memory},
        {"released-buffer", use_released_buffer},
        {"released-twice", release_twice},
        {"released-event", use_released_event},
        {"download-unwritten", download_unwritten},
        {"launch-on-unwritten", launch_on_unwritten},
        {"read-too-much", read_too_much},
        {"huge-group", launch_huge_group},
        {"missing-argument", forget_an_argument},
        {"argument-size", pass_wrong_size},
        {"empty-buffer", create_empty_buffer},
        {"bad-source", build_bad_source},
        {"hostile-name", ask_for_hostile_name},
        {"leak", leak},
    };
}

}  // namespace subject
