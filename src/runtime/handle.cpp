#include <type_traits>

#include <anycl/handle.hpp>

#include "dispatch/calls.hpp"
#include "dispatch/startup.hpp"
#include "runtime/unfinished_work.hpp"

namespace anycl::detail {
namespace {

using dispatch::calls;

template <typename Raw>
struct Counting {
    cl_int(CL_API_CALL* retain)(Raw);
    cl_int(CL_API_CALL* release)(Raw);
};

cl_int CL_API_CALL uncounted(cl_platform_id) { return CL_SUCCESS; }

Counting<cl_platform_id> counting(cl_platform_id) { return {uncounted, uncounted}; }

#define ANYCL_COUNTED(Raw, Name) \
    Counting<Raw> counting(Raw) { return {calls.clRetain##Name, calls.clRelease##Name}; }
ANYCL_COUNTED(cl_device_id, Device)
ANYCL_COUNTED(cl_context, Context)
ANYCL_COUNTED(cl_command_queue, CommandQueue)
ANYCL_COUNTED(cl_mem, MemObject)
ANYCL_COUNTED(cl_sampler, Sampler)
ANYCL_COUNTED(cl_program, Program)
ANYCL_COUNTED(cl_kernel, Kernel)
ANYCL_COUNTED(cl_event, Event)

}  // namespace

// The error codes are ignored: a copy or a destructor can do nothing about them, and a 1.1 driver
// rightly refuses to count references to devices.
template <typename Raw>
void retain(Raw raw) noexcept {
    if (!dispatch::is_forked_after_startup()) counting(raw).retain(raw);
}

template <typename Raw>
void release(Raw raw) noexcept {
    if (dispatch::is_forked_after_startup()) return;
    counting(raw).release(raw);
    if constexpr (std::is_same_v<Raw, cl_command_queue>) runtime::note_queue_release();
}

#define ANYCL_INSTANTIATE(Raw)          \
    template void retain(Raw) noexcept; \
    template void release(Raw) noexcept;
ANYCL_INSTANTIATE(cl_platform_id)
ANYCL_INSTANTIATE(cl_device_id)
ANYCL_INSTANTIATE(cl_context)
ANYCL_INSTANTIATE(cl_command_queue)
ANYCL_INSTANTIATE(cl_mem)
ANYCL_INSTANTIATE(cl_sampler)
ANYCL_INSTANTIATE(cl_program)
ANYCL_INSTANTIATE(cl_kernel)
ANYCL_INSTANTIATE(cl_event)

}  // namespace anycl::detail
