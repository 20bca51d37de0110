// Emulates the rect reads, writes and copies of buffers.
#include <cstdint>
#include <cstring>

#include "dispatch/emulation/bodies.hpp"
#include "dispatch/emulation/box.hpp"
#include "dispatch/emulation/command.hpp"

namespace anycl::dispatch::emulation {
namespace {

// One map replaces a command for each row, but may transfer the gaps between the rows too.
constexpr std::size_t fewest_rows_to_map = 4;
constexpr std::size_t most_mapped_bytes_a_row = 32 << 10;

/// A transfer between a buffer and the host. It is a write if `Byte` is const, and else a read.
template <typename Byte>
struct Transfer {
    static constexpr bool is_write = std::is_const_v<Byte>;

    Command& command;
    cl_mem buffer;
    Box inside;
    Byte* host;
    Box outside;

    cl_int run(bool is_blocking, cl_event* event) {
        require(host != nullptr, CL_INVALID_VALUE);
        check_host_access();
        join_rows(inside, outside);
        if (!is_blocking || !copy_through_map()) enqueue_rows();
        if (is_blocking) check(command.wait());
        return command.finish(is_write ? CL_COMMAND_WRITE_BUFFER_RECT : CL_COMMAND_READ_BUFFER_RECT,
                              event);
    }

    void check_host_access() const {
        const auto flags =
            info<cl_mem_flags>(command.calls().clGetMemObjectInfo, buffer, CL_MEM_FLAGS);
        const cl_mem_flags other_way = is_write ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY;
        require((flags & (other_way | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION);
    }

    void enqueue_rows() {
        const auto enqueue = [&calls = command.calls()] {
            if constexpr (is_write) {
                return calls.clEnqueueWriteBuffer;
            } else {
                return calls.clEnqueueReadBuffer;
            }
        }();
        try {
            for (std::size_t row = 0; row < inside.rows(); ++row) {
                command.step(enqueue, buffer, cl_bool{CL_FALSE}, inside.offset(row), inside.width,
                             host + outside.offset(row));
            }
        } catch (const Failure&) {
            // After an error the program may free its memory at once.
            command.wait();
            throw;
        }
    }

    /// Returns false, with nothing done, if a map does not pay or the driver declines it.
    bool copy_through_map() {
        const std::size_t span = inside.end() - inside.start;
        if (inside.rows() < fewest_rows_to_map || span / inside.rows() > most_mapped_bytes_a_row) {
            return false;
        }
        // Unmapping writes the gaps back, over what a command beside this one may put there.
        if (is_write && command.is_out_of_order()) return false;
        auto* mapped = static_cast<unsigned char*>(map(span));
        if (!mapped) return false;
        for (std::size_t row = 0; row < inside.rows(); ++row) {
            unsigned char* in_buffer = mapped + (inside.offset(row) - inside.start);
            // With CL_MEM_USE_HOST_PTR both may be the same memory.
            if constexpr (is_write) {
                std::memmove(in_buffer, host + outside.offset(row), inside.width);
            } else {
                std::memmove(host + outside.offset(row), in_buffer, inside.width);
            }
        }
        command.step(command.calls().clEnqueueUnmapMemObject, buffer, mapped);
        return true;
    }

    void* map(std::size_t span) {
        void* mapped = nullptr;
        const cl_map_flags flags = is_write ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_READ;
        try {
            command.step([&](cl_command_queue queue, auto... events) {
                cl_int code = CL_SUCCESS;
                mapped = command.calls().clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags,
                                                            inside.start, span, events..., &code);
                return code;
            });
        } catch (const Failure& failure) {
            if (failure.code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) throw;
            return nullptr;
        }
        return mapped;
    }
};

/// Returns the buffer that owns the memory, and the box relative to that buffer.
std::pair<cl_mem, Box> locate(const api::Table& calls, cl_mem buffer, Box box) {
    const auto query = calls.clGetMemObjectInfo;
    cl_mem parent = find_info<cl_mem>(query, buffer, CL_MEM_ASSOCIATED_MEMOBJECT).value_or(nullptr);
    if (!parent) return {buffer, box};
    box.start += info<std::size_t>(query, buffer, CL_MEM_OFFSET);
    return {parent, box};
}

}  // namespace

cl_int read_buffer_rect(const Route& route, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                        const size_t* origin, const size_t* host_origin, const size_t* region,
                        size_t row_pitch, size_t slice_pitch, size_t host_row_pitch,
                        size_t host_slice_pitch, void* host, cl_uint wait_count,
                        const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    return Transfer<unsigned char>{
        command, buffer,
        Box::checked(origin, region, row_pitch, slice_pitch, command.size_of_buffer(buffer)),
        static_cast<unsigned char*>(host),
        Box::checked(host_origin, region, host_row_pitch, host_slice_pitch, PTRDIFF_MAX)}
        .run(blocking, event);
}

cl_int write_buffer_rect(const Route& route, cl_command_queue queue, cl_mem buffer,
                         cl_bool blocking, const size_t* origin, const size_t* host_origin,
                         const size_t* region, size_t row_pitch, size_t slice_pitch,
                         size_t host_row_pitch, size_t host_slice_pitch, const void* host,
                         cl_uint wait_count, const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    return Transfer<const unsigned char>{
        command, buffer,
        Box::checked(origin, region, row_pitch, slice_pitch, command.size_of_buffer(buffer)),
        static_cast<const unsigned char*>(host),
        Box::checked(host_origin, region, host_row_pitch, host_slice_pitch, PTRDIFF_MAX)}
        .run(blocking, event);
}

cl_int copy_buffer_rect(const Route& route, cl_command_queue queue, cl_mem source, cl_mem target,
                        const size_t* source_origin, const size_t* target_origin,
                        const size_t* region, size_t source_row_pitch, size_t source_slice_pitch,
                        size_t target_row_pitch, size_t target_slice_pitch, cl_uint wait_count,
                        const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    const std::size_t source_size = command.size_of_buffer(source);
    const std::size_t target_size = command.size_of_buffer(target);
    Box from =
        Box::checked(source_origin, region, source_row_pitch, source_slice_pitch, source_size);
    Box to = Box::checked(target_origin, region, target_row_pitch, target_slice_pitch, target_size);
    require(
        source != target || (from.row_pitch == to.row_pitch && from.slice_pitch == to.slice_pitch),
        CL_INVALID_VALUE);
    join_rows(from, to);

    // The driver sees single rows, so it would miss a row that lands on another.
    const auto [source_owner, read] = locate(route.calls, source, from);
    const auto [target_owner, written] = locate(route.calls, target, to);
    require(source_owner != target_owner || !overlap(read, written), CL_MEM_COPY_OVERLAP);

    for (std::size_t row = 0; row < from.rows(); ++row) {
        command.step(route.calls.clEnqueueCopyBuffer, source, target, from.offset(row),
                     to.offset(row), from.width);
    }
    return command.finish(CL_COMMAND_COPY_BUFFER_RECT, event);
}

}  // namespace anycl::dispatch::emulation
