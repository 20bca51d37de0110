// How much more memory this process may take before it is refused, or killed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace anycl::os {

struct MemoryLimit {
    /// Both in bytes.
    std::int64_t total = 0;
    std::int64_t free = 0;
    /// For a message: "ulimit -v".
    std::string name;
};

/// Of the limits on this process, the one that leaves the least. Nothing if none is set.
std::optional<MemoryLimit> memory_limit();

/// The same among a Linux process's cgroup and its ancestors, in either version of cgroups.
/// `membership` is the text of /proc/self/cgroup, and `root` is where the hierarchies are mounted.
std::optional<MemoryLimit> cgroup_memory_limit(const std::string& membership,
                                               const std::string& root);

}  // namespace anycl::os
