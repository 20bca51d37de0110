// The host's side of group.cl.
#pragma once

#include <cstdint>
#include <string_view>

#include "array/device/state.hpp"

namespace anycl::engine {

enum class GroupVersion { local_memory, sub_groups, ptx };

/// Whether a trial kernel builds and gives the right answers. It waits, on a queue of its own.
bool passes_trial(DeviceState& device_state, GroupVersion version);
/// Local memory on a CPU, and else the best version that passes its trial. ANYCL_GROUP_OPERATIONS
/// can ask for the other choice.
/// Only the first call for a device takes time.
GroupVersion group_version(DeviceState& device_state);
/// As ANYCL_GROUP_OPERATIONS spells it.
std::string_view name_of_version(GroupVersion version);

/// Whether a kernel whose group is cut into `count` sub-groups of at most `size` work-items can
/// use them: each must hold whole warps, and no more of them than a ballot has room for.
bool sub_groups_hold_warps(std::int64_t group, std::int64_t size, std::int64_t count);

/// Builds `source` after group.cl, for groups of exactly `group` work-items: a multiple of 32, or a
/// smaller power of two. That defines ANYCL_GROUP. A compiler chooses the size of sub-groups for
/// each kernel anew, so a program may get local memory where the device has sub-groups.
CompiledProgram build_with_group_operations(const ProgramSource& source, DeviceState& device_state,
                                            std::int64_t group);

}  // namespace anycl::engine
