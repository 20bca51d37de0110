// Sound programs that look like races or like reads of unwritten memory.
#include <algorithm>

#include "rig.hpp"

namespace subject {
namespace {

constexpr Range low{0, length}, high{length, length};

/// Two queues that nothing orders put 1 in the low half of a buffer and 2 in the high half.
struct Halves {
    explicit Halves(Rig& rig)
        : first(rig.queue()), second(rig.queue()), whole(rig.buffer(0, 2 * length)) {
        // A driver may bring the first contents to the device with the first command.
        download(first, whole);
    }

    void finish_both() const {
        finish(first);
        finish(second);
    }
    void verify() const {
        finish_both();
        expect_all(download(first, whole, {}, low), 1);
        expect_all(download(first, whole, {}, high), 2);
    }

    cl_command_queue first, second;
    cl_mem whole;
};

void disjoint_sub_buffers(Rig& rig) {
    const Halves work(rig);
    launch(work.first, rig.kernel("set", rig.sub_buffer(work.whole, low), 1));
    launch(work.second, rig.kernel("set", rig.sub_buffer(work.whole, high), 2));
    work.verify();
}

void disjoint_transfers(Rig& rig) {
    const Halves work(rig);
    const Values ones(length, 1);
    write(work.first, work.whole, ones.data(), {}, low);
    fill(work.second, work.whole, 2, {}, high);
    work.verify();
}

void disjoint_global_offsets(Rig& rig) {
    const Halves work(rig);
    launch(work.first, rig.kernel("set", work.whole, 1), {}, low);
    launch(work.second, rig.kernel("set", work.whole, 2), {}, high);
    work.verify();
}

/// The left and right columns of a matrix, whose rows interleave on the host and on the device.
void disjoint_rectangles(Rig& rig) {
    const Halves work(rig);
    constexpr std::size_t pitch = 256;
    constexpr std::size_t region[] = {pitch / 2, 2 * bytes / pitch, 1};
    Values host(2 * length);
    const auto send = [&](cl_command_queue queue, std::size_t column, cl_int value) {
        for (std::size_t at = column; at < 2 * bytes; at += pitch)
            std::fill_n(&host[at / sizeof value], region[0] / sizeof value, value);
        const std::size_t origin[] = {column, 0, 0};
        check(clEnqueueWriteBufferRect(queue, work.whole, CL_FALSE, origin, origin, region, pitch,
                                       0, pitch, 0, host.data(), 0, nullptr, nullptr));
    };
    send(work.first, 0, 1);
    send(work.second, pitch / 2, 2);
    work.finish_both();
    expect(download(work.first, work.whole, {}, {0, 2 * length}) == host);
}

void two_readers(Rig& rig) {
    auto* first = rig.queue();
    auto* second = rig.queue();
    auto* input = rig.buffer(1);
    auto* one = rig.unwritten_buffer();
    auto* other = rig.unwritten_buffer();
    launch(first, rig.kernel("increment", input, one));
    launch(second, rig.kernel("increment", input, other));
    expect_all(download(rig.queue(), input), 1);
    expect_all(download(first, one), 2);
    expect_all(download(second, other), 2);
}

void one_host_array(Rig& rig) {
    require(!rig.is_on("NVIDIA CUDA"), "writes that read the host's memory only when they run");
    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    auto* kernel = rig.kernel("increment", buffer, buffer);
    auto* gate = rig.user_event();
    Values host(length, 0);
    for (int round = 0; round < 3; ++round) {
        write(queue, buffer, host.data(), {{gate}});
        launch(queue, kernel);
        read(queue, buffer, host.data());
    }
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    finish(queue);
    expect_all(host, 3);
}

void host_array_reused_after_wait(Rig& rig) {
    auto* queue = rig.queue();
    auto* buffer = rig.unwritten_buffer();
    for (int round = 0; round < 50; ++round) {
        Values host(length, round);
        auto* written = rig.event();
        write(queue, buffer, host.data(), {.done = written});
        check(clWaitForEvents(1, written));
        host.assign(length, -1);
    }
    expect_all(download(queue, buffer), 49);
}

void pinned_staging(Rig& rig) {
    auto* queue = rig.queue();
    auto* pinned = rig.unwritten_buffer(CL_MEM_ALLOC_HOST_PTR);
    auto* buffer = rig.unwritten_buffer();
    cl_int* staging = map(queue, pinned, CL_MAP_READ | CL_MAP_WRITE);
    for (int round = 0; round < 3; ++round) {
        std::fill_n(staging, length, round);
        write(queue, buffer, staging);
        launch(queue, rig.kernel("increment", buffer, buffer));
        read(queue, buffer, staging);
        finish(queue);
        expect_all({staging, staging + length}, round + 1);
    }
    unmap(queue, pinned, staging);
}

void kernel_reads_what_host_reads(Rig& rig) {
    auto* queue = rig.queue();
    auto* input = rig.buffer(1);
    auto* result = rig.unwritten_buffer();
    cl_int* mapped = map(queue, input, CL_MAP_READ);
    launch(queue, rig.kernel("increment", input, result));
    expect_all(download(queue, result), mapped[0] + 1);
    unmap(queue, input, mapped);
}

void written_in_every_way(Rig& rig) {
    auto* queue = rig.queue();
    auto* mapped = rig.unwritten_buffer();
    auto* copied = rig.unwritten_buffer();
    cl_int* host = map(queue, mapped, CL_MAP_WRITE);
    std::fill_n(host, length, 1);
    unmap(queue, mapped, host);
    check(clEnqueueCopyBuffer(queue, mapped, copied, 0, 0, bytes, 0, nullptr, nullptr));

    auto* parent = rig.unwritten_buffer();
    launch(queue, rig.kernel("increment", copied, rig.sub_buffer(parent, {})));
    expect_all(download(queue, parent), 2);
    expect_all(download(queue, rig.sub_buffer(parent, {})), 2);
}

/// PoCL crashes if either of these copies is given a sub-buffer.
void copies_of_rectangles(Rig& rig) {
    auto* queue = rig.queue();
    auto* copied = rig.buffer(0);
    const std::size_t origin[] = {0, 0, 0};
    const std::size_t rows[] = {bytes / 16, 16, 1};
    check(clEnqueueCopyBufferRect(queue, rig.buffer(7), copied, origin, origin, rows, 0, 0, 0, 0, 0,
                                  nullptr, nullptr));
    expect_all(download(queue, copied), 7);

    require(ask<cl_bool>(clGetDeviceInfo, rig.device, CL_DEVICE_IMAGE_SUPPORT), "images");
    const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, length / 16, 16};
    const std::size_t pixels[] = {length / 16, 16, 1};
    auto* image = rig.own(clCreateImage(rig.context, 0, &format, &shape, nullptr, nullptr));
    auto* returned = rig.unwritten_buffer();
    check(clEnqueueCopyBufferToImage(queue, copied, image, 0, origin, pixels, 0, nullptr, nullptr));
    check(
        clEnqueueCopyImageToBuffer(queue, image, returned, origin, pixels, 0, 0, nullptr, nullptr));
    expect_all(download(queue, returned), 7);
}

void host_pointer(Rig& rig) {
    alignas(4096) static cl_int host[length];
    std::ranges::fill(host, 1);
    auto* queue = rig.queue();
    auto* buffer = rig.own(clCreateBuffer(rig.context, CL_MEM_USE_HOST_PTR, bytes, host, nullptr));
    launch(queue, rig.kernel("increment", buffer, buffer));
    cl_int* mapped = map(queue, buffer, CL_MAP_READ);
    expect(mapped == host);
    expect_all({mapped, mapped + length}, 2);
    unmap(queue, buffer, mapped);
}

}  // namespace

Scenarios sharing() {
    return {
        {"disjoint-sub-buffers", disjoint_sub_buffers},
        {"copies-of-rectangles", copies_of_rectangles},
        {"disjoint-transfers", disjoint_transfers},
        {"disjoint-global-offsets", disjoint_global_offsets},
        {"disjoint-rectangles", disjoint_rectangles},
        {"two-readers", two_readers},
        {"one-host-array", one_host_array},
        {"host-array-reused", host_array_reused_after_wait},
        {"pinned-staging", pinned_staging},
        {"mapped-for-reading", kernel_reads_what_host_reads},
        {"written-in-every-way", written_in_every_way},
        {"host-pointer", host_pointer},
    };
}

}  // namespace subject
