// How much more memory this process may take before it is refused, or killed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace anycl::os {

struct MemoryLimit {
    /// The limit and what is left of it, both in bytes.
    std::int64_t total = 0;
    std::int64_t free = 0;
    /// The limit's name for a message, such as "ulimit -v".
    std::string name;
};

/// Returns the limit on this process that leaves the least memory, or nothing if none is set.
std::optional<MemoryLimit> memory_limit();

/// Returns the tightest limit of a Linux process's cgroup and its ancestors, in either version of
/// cgroups. `membership` is the text of /proc/self/cgroup, and `root` is where the hierarchies are
/// mounted.
std::optional<MemoryLimit> cgroup_memory_limit(const std::string& membership,
                                               const std::string& root);

}  // namespace anycl::os
