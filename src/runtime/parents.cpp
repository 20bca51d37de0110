// Which objects each kind of object keeps alive.
#include <algorithm>
#include <utility>
#include <vector>

#include <anycl/program.hpp>

#include "runtime/call.hpp"

namespace anycl::detail {
namespace {

using dispatch::calls;

/// A larger number is a driver's garbage.
constexpr std::size_t most_devices = 65536;

/// Returns the parent, or null if the object has none or the driver is too old for the query.
template <typename Wrapper, typename Ask, typename Raw>
Wrapper parent(Ask ask, Raw child, cl_uint query) {
    auto raw = Wrapper().raw();
    const cl_int code = ask(child, query, sizeof(void*), static_cast<void*>(&raw), nullptr);
    const bool is_known = code == CL_SUCCESS && static_cast<void*>(raw) != child;
    return {is_known ? raw : nullptr, Ownership::retain};
}

template <typename References>
std::shared_ptr<const void> shared(References references) {
    return std::make_shared<const References>(std::move(references));
}

std::shared_ptr<const void> parents_of(cl_platform_id) { return nullptr; }

std::shared_ptr<const void> parents_of(cl_device_id device) {
    auto whole = parent<Device>(calls.clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE);
    return whole ? shared(std::move(whole)) : nullptr;
}

std::shared_ptr<const void> parents_of(cl_context context) {
    std::size_t bytes = 0;
    calls.clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, nullptr, &bytes);
    std::vector<cl_device_id> devices(std::min(bytes / sizeof(void*), most_devices));
    calls.clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(void*),
                           static_cast<void*>(devices.data()), nullptr);
    return shared(runtime::wrap_all<Device>(devices, Ownership::retain));
}

std::shared_ptr<const void> parents_of(cl_command_queue queue) {
    return shared(std::pair(parent<Context>(calls.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT),
                            parent<Device>(calls.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)));
}

std::shared_ptr<const void> parents_of(cl_mem memory) {
    auto whole = parent<Memory>(calls.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    if (whole) return shared(std::move(whole));
    return shared(parent<Context>(calls.clGetMemObjectInfo, memory, CL_MEM_CONTEXT));
}

std::shared_ptr<const void> parents_of(cl_sampler sampler) {
    return shared(parent<Context>(calls.clGetSamplerInfo, sampler, CL_SAMPLER_CONTEXT));
}

std::shared_ptr<const void> parents_of(cl_program program) {
    return shared(parent<Context>(calls.clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
}

std::shared_ptr<const void> parents_of(cl_kernel kernel) {
    return shared(parent<Program>(calls.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
}

}  // namespace

template <typename Raw>
Parents<Raw>::Parents(Raw child) noexcept {
    if (child && !dispatch::is_forked_after_startup()) references_ = parents_of(child);
}

template class Parents<cl_platform_id>;
template class Parents<cl_device_id>;
template class Parents<cl_context>;
template class Parents<cl_command_queue>;
template class Parents<cl_mem>;
template class Parents<cl_sampler>;
template class Parents<cl_program>;
template class Parents<cl_kernel>;

}  // namespace anycl::detail
