// Emulates the commands that move no data: markers, barriers, migration and clEnqueueTask.
#include "dispatch/emulation/bodies.hpp"
#include "dispatch/emulation/command.hpp"

namespace anycl::dispatch::emulation {
namespace {

/// Waits for the list, or for all earlier commands if it is empty. The old clEnqueueWaitForEvents
/// would not do: in an out-of-order queue it also holds back later commands.
void mark(Command& command, cl_uint wait_count) {
    if (wait_count > 0) {
        command.no_op_step();
        return;
    }
    command.step([&](cl_command_queue queue, cl_uint, const cl_event*, cl_event* event) {
        return command.calls().clEnqueueMarker(queue, event);
    });
}

void check_migration_flags(cl_mem_migration_flags flags) {
    constexpr cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    require((flags & ~known) == 0, CL_INVALID_VALUE);
}

}  // namespace

cl_int enqueue_marker_with_wait_list(const Route& route, cl_command_queue queue, cl_uint wait_count,
                                     const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    mark(command, wait_count);
    return command.finish(CL_COMMAND_MARKER, event);
}

cl_int enqueue_barrier_with_wait_list(const Route& route, cl_command_queue queue,
                                      cl_uint wait_count, const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    mark(command, wait_count);
    if (command.is_out_of_order()) {
        // The old barrier also waits for earlier commands that are not in the list.
        const auto wait_for = route.native.clEnqueueWaitForEvents;
        cl_event marker = command.last();
        check(wait_for && wait_count > 0 ? wait_for(queue, 1, &marker)
                                         : route.calls.clEnqueueBarrier(queue));
    }
    return command.finish(CL_COMMAND_BARRIER, event);
}

cl_int migrate(const Route& route, cl_command_queue queue, cl_uint count, const cl_mem* objects,
               cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* waits,
               cl_event* event) {
    Command command(route, queue, wait_count, waits);
    require(count > 0 && objects, CL_INVALID_VALUE);
    check_migration_flags(flags);
    for (cl_mem object : std::span(objects, count)) command.type_of(object);
    command.no_op_step();
    return command.finish(CL_COMMAND_MIGRATE_MEM_OBJECTS, event);
}

cl_int migrate_svm(const Route& route, cl_command_queue queue, cl_uint count, const void** pointers,
                   const std::size_t* /*sizes*/, cl_mem_migration_flags flags, cl_uint wait_count,
                   const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    const auto& calls = route.calls;
    const auto device = info<cl_device_id>(calls.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
    const auto svm =
        find_info<cl_bitfield>(calls.clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES);
    if (svm.value_or(0) == 0) {
        refuse(route, "clEnqueueSVMMigrateMem", "the device has no shared virtual memory");
    }
    require(count > 0 && pointers, CL_INVALID_VALUE);
    check_migration_flags(flags);
    for (const void* pointer : std::span(pointers, count)) {
        require(pointer != nullptr, CL_INVALID_VALUE);
    }
    command.no_op_step();
    return command.finish(CL_COMMAND_SVM_MIGRATE_MEM, event);
}

cl_int enqueue_marker(const Route& route, cl_command_queue queue, cl_event* event) {
    require(event != nullptr, CL_INVALID_VALUE);
    return route.calls.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

cl_int enqueue_barrier(const Route& route, cl_command_queue queue) {
    return route.calls.clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
}

cl_int enqueue_wait_for_events(const Route& route, cl_command_queue queue, cl_uint count,
                               const cl_event* events) {
    require(count > 0 && events, CL_INVALID_VALUE);
    try {
        Command command(route, queue, count, events);
        command.step(route.calls.clEnqueueBarrierWithWaitList);
        return CL_SUCCESS;
    } catch (const Failure& failure) {
        return failure.code == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : failure.code;
    }
}

cl_int enqueue_task(const Route& route, cl_command_queue queue, cl_kernel kernel,
                    cl_uint wait_count, const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    require(kernel != nullptr, CL_INVALID_KERNEL);
    const std::size_t one = 1;
    command.step(route.calls.clEnqueueNDRangeKernel, kernel, 1U, nullptr, &one, &one);
    return command.finish(CL_COMMAND_TASK, event);
}

}  // namespace anycl::dispatch::emulation
