#include "os/memory_limit.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace anycl::test {
namespace {

struct Cgroups : testing::Test, Sandbox {
    /// Returns the total and the free bytes, or -1 for no limit.
    std::pair<std::int64_t, std::int64_t> limit_for(const std::string& membership) const {
        const auto limit = os::cgroup_memory_limit(membership, root());
        return limit ? std::pair(limit->total, limit->free) : std::pair(-1L, -1L);
    }

    void add_group(const std::string& folder, const char* limit, const char* usage) const {
        write(folder + "memory.max", limit);
        write(folder + "memory.current", usage);
        write(folder + "memory.swap.max", "0\n");
    }
};

TEST_F(Cgroups, AnAncestorMayLeaveLessThanTheGroupItself) {
    add_group("jobs/", "1000\n", "900\n");
    add_group("jobs/step/", "500\n", "100\n");
    add_group("jobs/step/task/", "max\n", "100\n");
    EXPECT_EQ(limit_for("0::/jobs/step/task\n"), std::pair(1000L, 100L));
    EXPECT_EQ(limit_for("0::/other\n"), std::pair(-1L, -1L));
}

TEST_F(Cgroups, CachedFilesCountAsFreeAndAContainerSeesOnlyItsRoot) {
    add_group("", "1000\n", "900\n");
    write("memory.stat", "anon 600\ninactive_file 200\nactive_file 100\n");
    EXPECT_EQ(limit_for("0::/docker/0123\n"), std::pair(1000L, 400L));
}

TEST_F(Cgroups, VersionOneHasOtherFiles) {
    write("memory/memory.limit_in_bytes", "9223372036854771712\n");
    for (const std::string kind : {"", "memsw."}) {
        write("memory/job/memory." + kind + "limit_in_bytes", "1000\n");
        write("memory/job/memory." + kind + "usage_in_bytes", "700\n");
    }
    write("memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 50\n");
    EXPECT_EQ(limit_for("5:cpu:/elsewhere\n4:memory:/job\n0::/\n"), std::pair(1000L, 350L));
    EXPECT_EQ(limit_for("4:memory:/\n"), std::pair(-1L, -1L));
}

}  // namespace
}  // namespace anycl::test
