// Programs whose work is known exactly, slow habits with their sound twins, and ways to end.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <thread>

#include "rig.hpp"

namespace subject {
namespace {

/// tests/python/test_trace.py has the totals.
void known_work(Rig& rig) {
    constexpr Range all{0, 4 * length};
    auto* queue = rig.queue();
    // This one is gone before the others come, so the peak is less than the sum.
    check(
        clReleaseMemObject(clCreateBuffer(rig.context, CL_MEM_READ_ONLY, 4096, nullptr, nullptr)));
    auto* one = rig.unwritten_buffer(CL_MEM_READ_WRITE, all.count);
    auto* other = rig.unwritten_buffer(CL_MEM_READ_WRITE, all.count);
    rig.sub_buffer(one, {});
    const Values host(all.count, 0);
    write(queue, one, host.data(), {}, all);
    write(queue, other, host.data(), {.done = rig.event()}, all);
    fill(queue, other, 1, {}, {0, 2 * length});
    for (int i = 0; i < 3; ++i) launch(queue, rig.kernel("set", one, i));
    for (int i = 0; i < 2; ++i) launch(queue, rig.kernel("increment", one, one), {{}, rig.event()});
    check(clEnqueueCopyBuffer(queue, one, other, 0, 0, 3 * bytes, 0, nullptr, nullptr));
    unmap(queue, one, map(queue, one, CL_MAP_READ));
    expect_all(download(queue, other), 4);
    for (int i = 0; i < 2; ++i) expect(!clCreateBuffer(rig.context, 0, 0, nullptr, nullptr));
}

void overlapping_commands(Rig& rig) {
    auto* queue = rig.out_of_order_queue();
    constexpr Range all{0, 16 * length};
    for (int i = 0; i < 16; ++i)
        launch(queue, rig.kernel("set", rig.buffer(0, all.count), i), {}, all);
}

void build_again(Rig& rig) {
    for (int i = 0; i < (rig.is_sound ? 2 : 4); ++i) {
        const char* options = rig.is_sound && i == 1 ? "-DCHILD" : nullptr;
        check(clReleaseProgram(build(rig.context, "kernel void empty() {}", options)));
    }
}

void wait_after_each_launch(Rig& rig) {
    auto* queue = rig.queue();
    auto* kernel = rig.kernel("set", rig.buffer(), 1);
    for (int i = 0; i < 100; ++i) {
        launch(queue, kernel);
        if (!rig.is_sound) check(clFinish(queue));
    }
}

void transfer_in_crumbs(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    const Values host(length, 1);
    const std::size_t count = rig.is_sound ? length : 1;
    for (std::size_t i = 0; i < length; ++i)
        write(queue, buffer, host.data(), {}, {rig.is_sound ? 0 : i, count});
    expect_all(download(queue, buffer), 1);
}

/// A pause before the first command is no reason for advice.
void leave_the_device_idle(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.buffer();
    if (!rig.is_sound) download(queue, buffer);
    std::this_thread::sleep_for(std::chrono::milliseconds(600));
    download(queue, buffer);
}

long resident_pages() {
    long all = 0;
    long resident = 0;
    std::ifstream("/proc/self/statm") >> all >> resident;
    return resident;
}

/// Makes `number` calls after a warm-up, and prints by how much the process has grown.
void many_calls(Rig& rig) {
    require(resident_pages() > 0, "/proc");
    auto* queue = rig.queue();
    auto* buffer = rig.buffer();
    auto* kernel = rig.kernel("set", buffer, 1);
    const auto make_calls = [&](int count) {
        for (int hundred = 0; hundred < count / 100; ++hundred) {
            for (int i = 0; i < 94; ++i) check(clSetKernelArg(kernel, 1, sizeof i, &i));
            cl_mem scratch = clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 64, nullptr, nullptr);
            cl_event event = nullptr;
            launch(queue, kernel, {.done = &event}, {0, group_size});
            fill(queue, scratch, 0, {}, {0, 16});
            expect_all(download(queue, buffer, {}, {0, group_size}), 93);
            check(clReleaseEvent(event));
            check(clReleaseMemObject(scratch));
        }
    };
    make_calls(rig.number / 10);
    const long before = resident_pages();
    make_calls(rig.number);
    std::printf("grew by %ld pages\n", resident_pages() - before);
}

void start_a_child(Rig& rig) {
    const std::string command = '"' + std::string(rig.own_path) + "\" wait-list";
    expect(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
}

/// A driver's own handler may swallow the first.
void die_of_signal(Rig& rig) {
    for (int i = 0; i < 3; ++i) std::raise(rig.number);
}

}  // namespace

Scenarios workloads() {
    return {
        {"known-work", known_work},
        {"overlapping-commands", overlapping_commands},
        {"repeated-build", build_again},
        {"wait-after-launch", wait_after_each_launch},
        {"tiny-transfers", transfer_in_crumbs},
        {"device-idle", leave_the_device_idle},
        {"calls", many_calls},
        {"child", start_a_child},
        {"exit", [](Rig& rig) { std::exit(rig.number); }},
        {"signal", die_of_signal},
    };
}

}  // namespace subject
