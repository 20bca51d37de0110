// All that bounds what a Linux process may do, as /proc shows it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <linux/filter.h>
#include <sys/resource.h>

#include "os/accounts.hpp"
#include "os/memory_limit.hpp"

namespace anycl::os {

struct ProcessRights {
    /// Reads the rights of process `id`. Throws std::runtime_error with a clause that says why they
    /// cannot be read or taken on.
    static ProcessRights of(int id);

    /// The effective ids, as this process's user namespace maps them.
    Identity identity;
    /// The effective capabilities.
    std::uint64_t capabilities = 0;
    /// The resource limits, indexed by the resource's number.
    std::vector<rlimit> limits;
    /// The cgroup.procs files of the cgroups that the process is in and this one is not.
    std::vector<std::string> cgroups;
    /// How much more memory those cgroups allow, if they set a limit.
    std::optional<MemoryLimit> memory;
    /// The process's SELinux or AppArmor label, if that confines it and differs from this one's.
    std::string label;
    /// The process's seccomp filters, unless this process has them too.
    std::vector<std::vector<sock_filter>> filters;
};

}  // namespace anycl::os
