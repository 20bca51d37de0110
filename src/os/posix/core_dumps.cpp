#include "os/core_dumps.hpp"

#include <algorithm>

#include <sys/resource.h>

namespace anycl::os {

void turn_off_core_dumps() {
    // The limit 1 also stops a dump that would be piped to a crash reporter.
    rlimit core{};
    getrlimit(RLIMIT_CORE, &core);
    core.rlim_cur = std::min<rlim_t>(1, core.rlim_max);
    setrlimit(RLIMIT_CORE, &core);
}

}  // namespace anycl::os
