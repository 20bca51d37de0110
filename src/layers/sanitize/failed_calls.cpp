// Each rule returns a clause with the numbers that break it, or nothing if the call keeps it. Only
// objects that are known to be alive are asked about.
#include "layers/sanitize/failed_calls.hpp"

#include <algorithm>
#include <bit>

#include "api/errors.hpp"
#include "api/work_groups.hpp"
#include "layers/call_text.hpp"
#include "layers/queries.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

using text::concat;

/// Objects must exist, and belong to one context.
std::string rule_of_objects(const Call& call, State& state) {
    const std::scoped_lock lock(state.mutex);
    const Context* first_context = nullptr;
    std::string first_name;
    const auto parameters = call.signature().parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const auto& [name, role, group, type] = parameters[index];
        if (type.form == CType::Form::object && call.arguments[index] == 0)
            return concat(name, " is NULL");
        if (type.form == CType::Form::objects &&
            (call.arguments[index] == 0) != (call.arguments[index - 1] == 0)) {
            return concat(parameters[index - 1].name, " is ", call.arguments[index - 1], ", but ",
                          name, call.arguments[index] ? " is not NULL" : " is NULL");
        }
        void* storage = nullptr;
        for (const void* handle : call.objects_at(index, storage)) {
            const auto object = state.registry.find(handle, type.kind);
            if (!object)
                return concat(
                    name,
                    type.form == CType::Form::object ? " is no " : " holds something that is no ",
                    name_of(type.kind), " that the program has made");
            const Context* context = context_of(*object);
            if (first_context && context != first_context)
                return concat(first_name, " and ", name, " belong to different contexts");
            first_context = context;
            first_name = name;
        }
    }
    return {};
}

std::string rule_of_launch(const Call& call, const Kernel& kernel) {
    for (std::size_t index = 0;
         call.error == CL_INVALID_KERNEL_ARGS && index < kernel.arguments.size(); ++index) {
        if (!kernel.arguments[index].is_set)
            return kernel.facts->argument_title(index) + " was never set";
    }
    const auto dimensions = call.get<cl_uint>(Role::dimensions);
    const auto* global = call.get<const std::size_t*>(Role::global_size);
    const auto* local = call.get<const std::size_t*>(Role::local_size);
    if (!call.has(Role::dimensions)) return {};
    if (dimensions < 1 || dimensions > 3)
        return concat("work_dim is ", dimensions, ", and not 1, 2 or 3");
    if (!global) return "global_work_size is NULL";
    if (call.error == CL_INVALID_GLOBAL_WORK_SIZE &&
        std::ranges::count(std::span(global, dimensions), 0U) > 0)
        return "a global size of 0 needs OpenCL 2.1";

    const auto& cl = below();
    const auto handle = call.object<cl_kernel>();
    const cl_device_id device = device_of(call.object<cl_command_queue>());
    const auto ask = cl.clGetKernelWorkGroupInfo;
    const api::WorkGroupLimits limits{
        .device = name_of(device),
        .required_size = info<std::array<std::size_t, 3>>(ask, handle, device,
                                                          CL_KERNEL_COMPILE_WORK_GROUP_SIZE),
        .work_items = info<std::size_t>(ask, handle, device, CL_KERNEL_WORK_GROUP_SIZE),
        .sizes = info_list<std::size_t>(cl.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES),
        .local_memory_used = info<cl_ulong>(ask, handle, device, CL_KERNEL_LOCAL_MEM_SIZE),
        .local_memory = info<cl_ulong>(cl.clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE)};
    return api::broken_work_group_rule(call.error, {global, dimensions},
                                       {local, local ? dimensions : 0}, limits);
}

std::string rule_of_argument(const Call& call, const Kernel& kernel) {
    const auto index = call.get<cl_uint>(Role::argument_index);
    if (index >= kernel.arguments.size()) {
        return concat("there is no argument ", index, ", as the kernel has ",
                      kernel.arguments.size(), " and they count from 0");
    }
    const auto ask = below().clGetKernelArgInfo;
    const auto handle = call.object<cl_kernel>();
    const auto type = info_text(ask, handle, index, CL_KERNEL_ARG_TYPE_NAME);
    const auto space = info<cl_uint>(ask, handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const auto title = kernel.facts->argument_title(index);
    const auto size = call.get(Role::size);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return title + " is local memory, which needs a size above 0 and a NULL value";
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
        return concat(title, " needs the address of a cl_mem, with the size ", sizeof(cl_mem),
                      size == sizeof(cl_mem) ? ", and got another value"
                                             : concat(", and got the size ", size));
    }
    if (!call.get(Role::argument_value)) return title + " needs a value, and got NULL";
    if (call.error != CL_INVALID_ARG_SIZE) return {};
    return concat(title, type.empty() ? "" : " has the type " + type + ", which", " does not have ",
                  size, " bytes");
}

std::string rule_of_transfer(const Call& call) {
    for (const Role role : {Role::host_source, Role::host_target, Role::region, Role::source_origin,
                            Role::target_origin}) {
        const auto parameters = call.signature().parameters;
        if (call.has(role) && !call.get(role))
            return concat(std::ranges::find(parameters, role, &Parameter::role)->name, " is NULL");
    }
    const Transfer transfer = transfer_in(call);
    if (transfer.bytes == 0) return "it moves 0 bytes";
    for (const auto& side : {transfer.source, transfer.target}) {
        if (!side || !side->memory) continue;
        const auto& [begin, end, coverage] = side->extent;
        const auto size = packed_size_of(side->memory);
        if (is_image(side->memory)) {
            const auto shape = shape_of_image(side->memory);
            if (call.error == CL_INVALID_VALUE)
                return concat("origin and region must lie within the image's ", shape[0], " x ",
                              shape[1], " x ", shape[2], " pixels");
        } else if (end > size || end < begin) {
            return concat(end - begin, " bytes at offset ", begin,
                          " reach past the end of a buffer of ", size, " bytes");
        }
        const auto flags =
            info<cl_mem_flags>(below().clGetMemObjectInfo, side->memory, CL_MEM_FLAGS) &
            (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY);
        if (call.error == CL_INVALID_OPERATION && flags != 0)
            return "the memory was created with " + describe_flags(api::Group::mem_flags, flags);
    }
    if (call.slot == ANYCL_SLOT(clEnqueueFillBuffer) && call.error == CL_INVALID_VALUE) {
        return concat("the pattern's size, ",
                      std::get<3>(call.as(&api::Table::clEnqueueFillBuffer)),
                      ", must be a power of 2 up to 128 that divides the offset and the size");
    }
    return {};
}

cl_device_id first_device_of(cl_context context) {
    const auto devices =
        info_list<cl_device_id>(below().clGetContextInfo, context, CL_CONTEXT_DEVICES);
    return devices.empty() ? nullptr : devices.front();
}

std::string rule_of_sub_buffer(const Call& call) {
    const auto [buffer, flags, type, details, error] = call.as(&api::Table::clCreateSubBuffer);
    if (call.error == CL_INVALID_MEM_OBJECT)
        return "the parent must be a buffer, and no sub-buffer";
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !details)
        return "it needs CL_BUFFER_CREATE_TYPE_REGION and a region";
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(details);
    if (call.error == CL_MISALIGNED_SUB_BUFFER_OFFSET) {
        const auto device =
            first_device_of(info<cl_context>(below().clGetMemObjectInfo, buffer, CL_MEM_CONTEXT));
        return concat(
            "the origin ", origin, " is no multiple of the device's alignment of ",
            info<cl_uint>(below().clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8,
            " bytes");
    }
    if (const auto whole = size_of(buffer); size == 0 || origin > whole || size > whole - origin)
        return concat(size, " bytes at offset ", origin, " are no part of a buffer of ", whole,
                      " bytes");
    return call.error == CL_INVALID_VALUE
               ? "its flags must allow no more than its parent's, and name no host pointer"
               : "";
}

std::string rule_of_allocation(const Call& call) {
    const auto flags = call.get(Role::flags);
    if (call.error == CL_INVALID_HOST_PTR) {
        return call.get(Role::host_pointer)
                   ? "a host_ptr needs CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR"
                   : "CL_MEM_COPY_HOST_PTR and CL_MEM_USE_HOST_PTR need a host_ptr";
    }
    if (call.error == CL_INVALID_BUFFER_SIZE) {
        return concat(
            "the size ", call.get(Role::size), " is not between 1 and the device's limit of ",
            info<cl_ulong>(below().clGetDeviceInfo, first_device_of(call.object<cl_context>()),
                           CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            " bytes");
    }
    constexpr std::array<cl_mem_flags, 4> exclusive{
        CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
        CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS,
        CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR};
    for (const cl_mem_flags group : exclusive) {
        if (std::popcount(flags & group) > 1)
            return "these flags exclude each other: " +
                   describe_flags(api::Group::mem_flags, flags & group);
    }
    return {};
}

std::string rule_of_program(const Call& call) {
    const auto& cl = below();
    const auto program = call.object<cl_program>();
    if (call.error == CL_INVALID_KERNEL_NAME) {
        const auto names = info_text(cl.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
        return concat("the program has no kernel '",
                      std::get<1>(call.as(&api::Table::clCreateKernel)), '\'',
                      names.empty() ? "" : ", only " + text::replace_all(names, ";", ", "));
    }
    if (call.action() != Action::build) return {};
    for (const cl_device_id device :
         info_list<cl_device_id>(cl.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        for (auto& line :
             text::split(info_text(cl.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG),
                         "\r\n")) {
            if (text::contains_ignoring_case(line, "error")) return std::move(line);
        }
    }
    return {};
}

std::string broken_rule(const Call& call, const Kernel* kernel, State& state) {
    if (auto rule = rule_of_objects(call, state); !rule.empty()) return rule;
    if (kernel && call.action() == Action::launch) return rule_of_launch(call, *kernel);
    if (kernel && call.slot == ANYCL_SLOT(clSetKernelArg)) return rule_of_argument(call, *kernel);
    if (is_transfer(call.action())) return rule_of_transfer(call);
    if (call.action() == Action::unmap && call.error == CL_INVALID_VALUE)
        return "the pointer is not one that a map of this memory gave, or was unmapped already";
    if (call.slot == ANYCL_SLOT(clCreateSubBuffer)) return rule_of_sub_buffer(call);
    if (call.signature().result.kind == ObjectKind::memory) return rule_of_allocation(call);
    return call.object<cl_program>() ? rule_of_program(call) : "";
}

}  // namespace

bool may_mean_dead_queue(const Call& call) {
    const bool involves_commands = is_command(call.action()) || call.action() == Action::wait ||
                                   call.slot == ANYCL_SLOT(clFlush) ||
                                   call.slot == ANYCL_SLOT(clGetEventInfo);
    const bool is_vendors_own = !api::error_name(call.error).starts_with("CL_");
    return is_vendors_own || call.error == CL_OUT_OF_RESOURCES ||
           (involves_commands && (call.error == CL_INVALID_COMMAND_QUEUE ||
                                  call.error == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                                  call.error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
}

message::Found describe_failure(const Call& call, PlaceId place, State& state) {
    const auto kernel = state.find<Kernel>(call.object<cl_kernel>());
    auto rule = broken_rule(call, kernel.get(), state);
    if (rule.empty()) rule = api::explain_error(call.error);
    const auto error = api::error_name(call.error);
    // A program can hardly miss that it got no object, but goes on unaware of a refused command.
    const bool is_easily_missed = is_command(call.action()) || call.has(Role::argument_index);
    message::Found found{
        .id = FindingId::call_failed,
        .severity = is_easily_missed ? Severity::error : Severity::warning,
        .summary = concat(call.signature().name, kernel ? " for " + kernel->facts->title() : "",
                          " failed with ", error, ": ", rule),
        .evidence = {{"it was called", place}, {describe(call)}},
        .fix = is_easily_missed ? "correct the call, and check its result"
                                : "correct the call, unless the program expects this failure",
        .variety = call.signature().name + error};
    if (kernel) found.kernel = kernel->facts->name;
    if (kernel && call.has(Role::argument_index))
        found.argument = kernel->facts->parameter_name(call.get<cl_uint>(Role::argument_index));
    return found;
}

}  // namespace anycl::layers::sanitize
