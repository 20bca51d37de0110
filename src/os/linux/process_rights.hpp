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
    /// Throws std::runtime_error with a clause that says why they cannot be read or had.
    static ProcessRights of(int id);

    /// The effective ids, as this process's user namespace counts them.
    Identity identity;
    /// The effective ones.
    std::uint64_t capabilities = 0;
    /// By the resource's number.
    std::vector<rlimit> limits;
    /// The cgroup.procs files of the cgroups that it is in and this process is not.
    std::vector<std::string> cgroups;
    /// How much more memory those cgroups allow, if they set a limit.
    std::optional<MemoryLimit> memory;
    /// Its SELinux or AppArmor label, if that confines it and is not this process's.
    std::string label;
    /// Its seccomp filters, unless this process has them too.
    std::vector<std::vector<sock_filter>> filters;
};

}  // namespace anycl::os
