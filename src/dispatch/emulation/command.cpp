#include "dispatch/emulation/command.hpp"

#include "dispatch/emulation/events.hpp"

namespace anycl::dispatch::emulation {
namespace {

void check_wait_list(const Route& route, cl_context context, cl_uint count, const cl_event* list) {
    require((count == 0) == (list == nullptr), CL_INVALID_EVENT_WAIT_LIST);
    for (cl_event event : std::span(list, count)) {
        const auto query = calls_of(event, CL_INVALID_EVENT_WAIT_LIST).clGetEventInfo;
        require(find_info<cl_command_type>(query, event, CL_EVENT_COMMAND_TYPE).has_value(),
                CL_INVALID_EVENT_WAIT_LIST);
        // OpenCL 1.0 lacks the query, and leaves the comparison to the first step.
        const auto owner = find_info<cl_context>(query, event, CL_EVENT_CONTEXT);
        require(owner ? *owner == context : belongs_to(route, event), CL_INVALID_CONTEXT);
    }
}

}  // namespace

Command::Command(const Route& route, cl_command_queue queue, cl_uint wait_count,
                 const cl_event* waits)
    : calls_(route.calls),
      queue_(queue),
      context_(info<cl_context>(calls_.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT)),
      wait_count_(wait_count),
      waits_(waits) {
    check_wait_list(route, context_, wait_count, waits);
}

bool Command::is_out_of_order() const {
    return info<cl_bitfield>(calls_.clGetCommandQueueInfo, queue_, CL_QUEUE_PROPERTIES) &
           CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

cl_mem_object_type Command::type_of(cl_mem memory) const {
    const auto query = calls_of(memory, CL_INVALID_MEM_OBJECT).clGetMemObjectInfo;
    require(info<cl_context>(query, memory, CL_MEM_CONTEXT) == context_, CL_INVALID_CONTEXT);
    return info<cl_mem_object_type>(query, memory, CL_MEM_TYPE);
}

std::size_t Command::size_of_buffer(cl_mem buffer) const {
    require(type_of(buffer) == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT);
    return info<std::size_t>(calls_.clGetMemObjectInfo, buffer, CL_MEM_SIZE);
}

Owned<cl_mem> Command::stage(std::span<unsigned char> bytes) const {
    cl_int code = CL_SUCCESS;
    Owned<cl_mem> buffer(calls_.clCreateBuffer(context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                               bytes.size(), bytes.data(), &code));
    check(code);
    return buffer;
}

void Command::no_op_step() {
    unsigned char bytes[8]{};
    const auto scratch = stage(bytes);
    constexpr std::size_t half = sizeof bytes / 2;
    step(calls_.clEnqueueCopyBuffer, scratch.get(), scratch.get(), std::size_t{0}, half, half);
}

cl_int Command::wait() const {
    cl_event event = last();
    if (!event) return CL_SUCCESS;
    calls_.clFlush(queue_);
    return calls_.clWaitForEvents(1, &event);
}

cl_int Command::finish(cl_command_type type, cl_event* event) {
    if (!event) return CL_SUCCESS;
    // If there is only one step, this leaves `first_` null.
    auto closing = std::move(last_ ? last_ : first_);
    override_event(closing.get(), type, std::move(first_));
    *event = closing.release();
    return CL_SUCCESS;
}

}  // namespace anycl::dispatch::emulation
