#include "os/limits.hpp"

#include "os/accounts.hpp"
#include "os/memory_limit.hpp"
#include "os/posix/per_system.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::os {

/// A new thread's stack does not depend on the limit.
void set_stack_of_new_threads(std::size_t) {}

std::string confinement() {
    // No public call reads a sandbox's rules, but the App Sandbox names its container.
    auto state = current_environment().get("APP_SANDBOX_CONTAINER_ID");
    const auto identity = Identity::current();
    state += text::concat(' ', identity.group);
    for (const auto group : identity.other_groups) state += text::concat(' ', group);
    return state;
}

/// macOS has no cgroups, and swaps where Linux would end the process.
std::optional<MemoryLimit> memory_limit() { return std::nullopt; }

std::optional<MemoryLimit> cgroup_memory_limit(const std::string&, const std::string&) {
    return std::nullopt;
}

}  // namespace anycl::os
