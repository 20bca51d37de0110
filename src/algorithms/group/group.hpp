// Chooses the version of group.cl's collectives for a device, and builds programs with it.
#pragma once

#include <cstdint>
#include <string_view>

#include "array/device/state.hpp"

namespace anycl::engine {

enum class GroupVersion { local_memory, sub_groups, ptx };

/// Whether a test kernel for this version builds and gives the right answers. The call blocks, and
/// uses a queue of its own.
bool passes_trial(DeviceState& device_state, GroupVersion version);
/// Returns the local-memory version on a CPU, and otherwise the best version that passes its trial.
/// ANYCL_GROUP_OPERATIONS overrides that choice. Only the first call for a device takes time.
GroupVersion group_version(DeviceState& device_state);
/// Returns the name that ANYCL_GROUP_OPERATIONS has for the version.
std::string_view name_of_version(GroupVersion version);

/// Whether a kernel whose work-group is cut into `count` sub-groups of at most `size` work-items
/// can use them. Each must hold whole warps, and no more lanes than a ballot has bits.
bool sub_groups_hold_warps(std::int64_t group, std::int64_t size, std::int64_t count);

/// Builds `source` after group.cl, for work-groups of exactly `group` work-items, which becomes
/// ANYCL_GROUP. It must be a multiple of 32, or a smaller power of two. A compiler chooses the
/// sub-group size for each kernel anew, so a program may fall back to local memory on a device that
/// has sub-groups.
CompiledProgram build_with_group_operations(const ProgramSource& source, DeviceState& device_state,
                                            std::int64_t group);

}  // namespace anycl::engine
