#include "os/limits.hpp"

#include <algorithm>

#include <sys/resource.h>

#include "os/posix/per_system.hpp"
#include "os/system.hpp"

namespace anycl::os {
namespace {

struct Rlimit {
    Limit::Resource resource;
    decltype(RLIMIT_AS) number;
    /// A limit of this size or more troubles no driver.
    std::uint64_t ample;

    bool is_tight(rlim_t value) const { return value != RLIM_INFINITY && value < ample; }
};

/// On macOS that limit counts only processes, and is below 2048 by default on a small machine.
constexpr std::uint64_t ample_threads = is_macos() ? 0 : 2048;

constexpr Rlimit rlimits[] = {{Limit::Resource::address_space, RLIMIT_AS, 1ULL << 47},
                              {Limit::Resource::data, RLIMIT_DATA, 1ULL << 40},
                              {Limit::Resource::stack, RLIMIT_STACK, 2 << 20},
                              {Limit::Resource::threads, RLIMIT_NPROC, ample_threads},
                              {Limit::Resource::open_files, RLIMIT_NOFILE, 256},
                              {Limit::Resource::file_size, RLIMIT_FSIZE, 1 << 30},
                              {Limit::Resource::cpu_time, RLIMIT_CPU, 120}};

}  // namespace

std::vector<Limit> tight_limits() {
    std::vector<Limit> limits;
    for (const Rlimit& row : rlimits) {
        rlimit limit{};
        if (getrlimit(row.number, &limit) != 0) continue;
        const Limit found{row.resource, static_cast<std::int64_t>(limit.rlim_cur),
                          !row.is_tight(limit.rlim_max)};
        if (row.is_tight(limit.rlim_cur) || found.is_excessive()) limits.push_back(found);
    }
    return limits;
}

void lift_limits() {
    for (const Limit& tight : tight_limits()) {
        const auto number = std::ranges::find(rlimits, tight.resource, &Rlimit::resource)->number;
        rlimit limit{};
        getrlimit(number, &limit);
        limit.rlim_cur = tight.is_excessive() ? rlim_t{usual_stack_limit} : limit.rlim_max;
        // macOS may refuse more files than OPEN_MAX, although it states no hard limit.
        if (is_macos() && number == RLIMIT_NOFILE)
            limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, 10240);
        setrlimit(number, &limit);
        if (tight.is_excessive()) set_stack_of_new_threads(usual_stack_limit);
    }
}

}  // namespace anycl::os
