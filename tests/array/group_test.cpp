#include "algorithms/group/group.hpp"

#include <numeric>

#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::GroupVersion;

TEST(GroupOperations, UseTheVersionThatTheDriverShouldHave) {
    const Queue queue = queue_with_variant("gpu");
    const Placement placement(queue);
    engine::DeviceState& device_state = engine::stream_of(placement).device_state();
    const char* expected = std::getenv("ANYCL_GROUP_OPERATIONS");
    EXPECT_EQ(name_of_version(group_version(device_state)), expected ? expected : "local-memory");
    EXPECT_TRUE(passes_trial(device_state, GroupVersion::local_memory) || !has_groups(queue));
}

TEST(GroupOperations, NeedSubGroupsOfWholeWarps) {
    using engine::sub_groups_hold_warps;
    EXPECT_TRUE(sub_groups_hold_warps(256, 32, 8));
    EXPECT_TRUE(sub_groups_hold_warps(32, 64, 1));
    EXPECT_FALSE(sub_groups_hold_warps(256, 16, 16));
    EXPECT_FALSE(sub_groups_hold_warps(256, 256, 1));
    EXPECT_FALSE(sub_groups_hold_warps(256, 32, 16));
    EXPECT_FALSE(sub_groups_hold_warps(256, 0, 0));
}

/// Where there are sub-groups, this kernel gets smaller ones than the trial did.
TEST(GroupOperations, SurviveAKernelWithSubGroupsOfAnotherSize) {
    if (driver_has_bug("misreports_sub_groups"))
        GTEST_SKIP() << "see tests/driver_bugs/misreports_sub_groups.c";
    const Queue queue = queue_with_variant("gpu");
    if (!has_groups(queue)) GTEST_SKIP() << "the device has groups of one work-item";
    const Placement placement(queue);
    engine::DeviceState& device_state = engine::stream_of(placement).device_state();
    const engine::ProgramSource source{R"(
        #if ANYCL_SUB_GROUPS
        #undef ANYCL_REQUIRE_WARP_SIZE
        #define ANYCL_REQUIRE_WARP_SIZE __attribute__((intel_reqd_sub_group_size(8)))
        #endif
        ANYCL_GROUP_KERNEL void count(global uint* before) {
            local uint scratch[ANYCL_SCRATCH_SIZE];
            uint all;
            const uint own = anycl_uint_group_scan(scratch, 1, 0, &all);
            before[anycl_work_item()] = own;
        })",
                                       {"count"}};
    const Buffer before(queue.context(), 64 * sizeof(cl_uint));
    build_with_group_operations(source, device_state, 64)
        .kernels[0](queue, Range(64).local(64), before);
    std::vector<cl_uint> expected(64);
    std::iota(expected.begin(), expected.end(), 0U);
    EXPECT_EQ(queue.read<cl_uint>(before), expected);
}

}  // namespace
}  // namespace anycl::test
