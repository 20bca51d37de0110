// Resource limits and confinement, which may make a driver fail in one process and not in another.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::os {

/// A resource limit, as ulimit sets it.
struct Limit {
    enum class Resource { address_space, data, stack, threads, open_files, file_size, cpu_time };

    Resource resource = Resource::address_space;
    /// The soft limit, in bytes, in seconds or as a count.
    std::int64_t soft = 0;
    /// Whether the hard limit is high enough not to cause trouble.
    bool can_be_lifted = false;

    /// Each new thread reserves as much as the stack's limit, so that limit can also be too high.
    bool is_excessive() const { return resource == Resource::stack && soft >= 1 << 30; }
};

inline constexpr std::int64_t usual_stack_limit = 8 << 20;

/// Returns a name such as "address-space".
std::string_view name_of(Limit::Resource resource);

/// Returns those of this process's limits that may trouble a driver. Windows has none.
std::vector<Limit> tight_limits();

/// Raises each tight limit as far as the hard limit allows, and lowers an excessive one.
void lift_limits();

/// Returns a text that differs between processes with different cgroups, mounts, groups or security
/// settings.
std::string confinement();

/// Returns whether SELinux or AppArmor restricts a process whose attr/current holds this label.
bool is_confining(std::string_view label);

}  // namespace anycl::os
