#include "os/memory_limit.hpp"

#include <algorithm>

#include <sys/resource.h>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using Bytes = std::optional<std::int64_t>;

/// Version 1 of cgroups says "no limit" with a number near 2^63.
constexpr std::int64_t unlimited = std::int64_t{1} << 60;

std::string kernel_file(const std::string& path) { return read_file(path, 16384).value; }

/// Returns the number in a file, or nothing for "max", which means no limit.
Bytes number_in(const std::string& path) {
    const auto number = text::parse<std::int64_t>(text::trim(kernel_file(path)));
    return number < unlimited ? number : std::nullopt;
}

/// Returns the number after `key`, in a file of lines such as "VmSize: 1024 kB".
std::int64_t entry_in(const std::string& path, std::string_view key) {
    const auto words = text::split(kernel_file(path), " \t\n");
    const auto found = std::ranges::find(words, key);
    return words.end() - found < 2 ? 0 : text::parse<std::int64_t>(found[1]).value_or(0);
}

void tighten(std::optional<MemoryLimit>& tightest, const std::optional<MemoryLimit>& other) {
    if (other && (!tightest || other->free < tightest->free)) tightest = other;
}

std::optional<MemoryLimit> resource_limit(decltype(RLIMIT_AS) resource, std::string_view usage,
                                          const char* name) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return std::nullopt;
    const auto total =
        static_cast<std::int64_t>(std::min<std::uint64_t>(limit.rlim_cur, unlimited));
    return MemoryLimit{total, total - 1024 * entry_in("/proc/self/status", usage), name};
}

/// The names of one version's files, and of the entries in its memory.stat.
struct CgroupFiles {
    const char* limit;
    const char* usage;
    const char* prefix_of_entries;
};
constexpr CgroupFiles version_1{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles version_2{"memory.max", "memory.current", ""};

/// Returns how many bytes the cgroup may still move to swap space.
std::int64_t swap_left(const std::string& folder, std::int64_t memory_left) {
    Bytes allowed;
    if (const Bytes limit = number_in(join(folder, "memory.swap.max"))) {
        allowed = *limit - number_in(join(folder, "memory.swap.current")).value_or(0);
    } else if (const Bytes both = number_in(join(folder, "memory.memsw.limit_in_bytes"))) {
        const Bytes used = number_in(join(folder, "memory.memsw.usage_in_bytes"));
        allowed = *both - used.value_or(0) - memory_left;
    }
    const std::int64_t free = 1024 * entry_in("/proc/meminfo", "SwapFree:");
    return std::min(allowed.value_or(free), free);
}

std::optional<MemoryLimit> limit_of_group(const std::string& folder, const CgroupFiles& files) {
    const Bytes limit = number_in(join(folder, files.limit));
    if (!limit) return std::nullopt;
    const std::int64_t left = *limit - number_in(join(folder, files.usage)).value_or(0);
    const std::int64_t swap = std::max<std::int64_t>(swap_left(folder, left), 0);
    // The kernel drops cached files before it kills.
    std::int64_t cache = 0;
    for (const char* list : {"active_file", "inactive_file"})
        cache += entry_in(join(folder, "memory.stat"), text::concat(files.prefix_of_entries, list));
    return MemoryLimit{*limit + swap, left + swap + cache, "its cgroup"};
}

}  // namespace

std::optional<MemoryLimit> cgroup_memory_limit(const std::string& membership,
                                               const std::string& root) {
    std::optional<MemoryLimit> tightest;
    for (const std::string& line : text::split(membership, "\n")) {
        const bool is_version_2 = line.starts_with("0::");
        if (!is_version_2 && !text::contains(line, ":memory:")) continue;
        // A container sees its own group at the root, and then none of the folders below.
        std::string folder = is_version_2 ? root : join(root, "memory");
        const CgroupFiles& files = is_version_2 ? version_2 : version_1;
        tighten(tightest, limit_of_group(folder, files));
        const std::string path = line.substr(line.find(':', line.find(':') + 1) + 1);
        for (const std::string& name : text::split(path, "/")) {
            folder = join(folder, name);
            tighten(tightest, limit_of_group(folder, files));
        }
    }
    return tightest;
}

std::optional<MemoryLimit> memory_limit() {
    auto tightest = cgroup_memory_limit(kernel_file("/proc/self/cgroup"), "/sys/fs/cgroup");
    tighten(tightest, resource_limit(RLIMIT_AS, "VmSize:", "ulimit -v"));
    tighten(tightest, resource_limit(RLIMIT_DATA, "VmData:", "ulimit -d"));
    return tightest;
}

}  // namespace anycl::os
