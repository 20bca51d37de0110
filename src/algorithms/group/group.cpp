#include "algorithms/group/group.hpp"

#include <algorithm>

#include "array/binding_hooks.hpp"
#include "array/device/submit.hpp"
#include "discovery/settings.hpp"
#include "os/self.hpp"
#include "runtime/call.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view group_source =
#include "group.cl.inc"
    ;
constexpr std::string_view group_trial_source =
#include "group_trial.cl.inc"
    ;

bool is_cpu(const Device& device) {
    return (device.info<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
}

ProgramSource in_version(ProgramSource source, const Device& device, GroupVersion version,
                         std::int64_t group) {
    const bool has_sub_groups = version == GroupVersion::sub_groups;
    source.text = text::concat("#define ANYCL_GROUP ", group, "\n#define ANYCL_PTX ",
                               version == GroupVersion::ptx, "\n#define ANYCL_SUB_GROUPS ",
                               has_sub_groups, '\n', group_source, source.text);
    // A CPU's compiler vectorises across work-items, and takes a minute over the unrolled loops.
    if (is_cpu(device))
        source.text.insert(0, "#undef ANYCL_UNROLL\n#define ANYCL_UNROLL _Pragma(\"unroll 1\")\n");
    if (has_sub_groups)
        source.options += device.has_version(3, 0) ? " -cl-std=CL3.0" : " -cl-std=CL2.0";
    return source;
}

std::int64_t sub_group_info(const Kernel& kernel, const Device& device, cl_uint query,
                            std::size_t group) {
    std::size_t answer = 0;
    ANYCL_CALL(clGetKernelSubGroupInfo)(kernel.raw(), device.raw(), query, sizeof group, &group,
                                        sizeof answer, &answer, nullptr);
    return static_cast<std::int64_t>(answer);
}

bool has_usable_sub_groups(const Kernel& kernel, const Device& device) {
    const std::size_t group =
        kernel.work_group_info<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device).at(0);
    // Only an ANYCL_GROUP_KERNEL uses the operations.
    return group == 0 ||
           sub_groups_hold_warps(
               static_cast<std::int64_t>(group),
               sub_group_info(kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, group),
               sub_group_info(kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, group));
}

/// Returns nothing if the build fails, or if a kernel gets sub-groups of an unusable size.
std::optional<CompiledProgram> build_with_sub_groups(const ProgramSource& source,
                                                     DeviceState& device_state,
                                                     std::int64_t group) {
    try {
        CompiledProgram compiled = device_state.build(
            in_version(source, device_state.device, GroupVersion::sub_groups, group));
        const auto is_usable = [&](const Kernel& kernel) {
            return has_usable_sub_groups(kernel, device_state.device);
        };
        return std::ranges::all_of(compiled.kernels, is_usable) ? std::optional(std::move(compiled))
                                                                : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

GroupVersion best_group_version(DeviceState& device_state) {
    const std::string wish = text::lower(
        text::trim(os::current_environment().get(discovery::variable::group_operations)));
    // A CPU only emulates sub-groups, in code that is several times slower to build.
    if (wish.empty() ? is_cpu(device_state.device)
                     : wish == name_of_version(GroupVersion::local_memory))
        return GroupVersion::local_memory;
    if (device_state.traits.is_nvidia && passes_trial(device_state, GroupVersion::ptx))
        return GroupVersion::ptx;
    const bool has_sub_groups = device_state.device.has_extension("cl_khr_subgroup_ballot") &&
                                device_state.device.has_extension("cl_khr_subgroup_shuffle");
    return has_sub_groups && passes_trial(device_state, GroupVersion::sub_groups)
               ? GroupVersion::sub_groups
               : GroupVersion::local_memory;
}

}  // namespace

bool passes_trial(DeviceState& device_state, GroupVersion version) {
    const std::int64_t group = std::min<std::int64_t>(device_state.traits.max_group_size, 128);
    std::vector<cl_uint> is_right(static_cast<std::size_t>(group));
    try {
        const ProgramSource source{std::string(group_trial_source), {"anycl_group_trial"}};
        const std::optional<CompiledProgram> compiled =
            version == GroupVersion::sub_groups
                ? build_with_sub_groups(source, device_state, group)
                : device_state.build(in_version(source, device_state.device, version, group));
        if (!compiled) return false;
        binding_hooks.run_slow([&] {
            const Queue queue(device_state.context_state->context, device_state.device);
            const Buffer verdicts(device_state.context_state->context,
                                  is_right.size() * sizeof(cl_uint));
            compiled->kernels[0](queue, Range(group).local(group), verdicts);
            queue.read(verdicts, is_right);
        });
    } catch (const Error&) {
        return false;
    }
    return std::ranges::count(is_right, 1U) == group;
}

GroupVersion group_version(DeviceState& device_state) {
    if (device_state.group_version < 0)
        device_state.group_version = static_cast<int>(best_group_version(device_state));
    return static_cast<GroupVersion>(device_state.group_version.load());
}

std::string_view name_of_version(GroupVersion version) {
    if (version == GroupVersion::ptx) return "ptx";
    return version == GroupVersion::sub_groups ? "sub-groups" : "local-memory";
}

bool sub_groups_hold_warps(std::int64_t group, std::int64_t size, std::int64_t count) {
    return size > 0 && size <= 128 && size % 32 == 0 && count == divide_up(group, size);
}

CompiledProgram build_with_group_operations(const ProgramSource& source, DeviceState& device_state,
                                            std::int64_t group) {
    GroupVersion version = group < 32 ? GroupVersion::local_memory : group_version(device_state);
    if (version == GroupVersion::sub_groups) {
        // Sub-groups need a later version of OpenCL C than the user may have asked for.
        if (!text::contains(source.options, "-cl-std=")) {
            if (auto compiled = build_with_sub_groups(source, device_state, group))
                return std::move(*compiled);
        }
        version = GroupVersion::local_memory;
    }
    return device_state.build(in_version(source, device_state.device, version, group));
}

}  // namespace anycl::engine
