#include "algorithms/group.hpp"

#include "fixture.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

TEST(GroupOperations, UseOnlyAVersionThatPassesItsTrial) {
    using engine::GroupVersion;
    const Home home(queue_shaped_as("gpu"));
    engine::Site& site = engine::stream_of(home).site();
    EXPECT_TRUE(passes_trial(site, GroupVersion::local_memory));
    EXPECT_TRUE(passes_trial(site, group_version(site)));
    // Oclgrind crashes on any inline assembly.
    if (text::contains(site.traits.name, "Oclgrind")) return;
    EXPECT_EQ(passes_trial(site, GroupVersion::ptx), site.traits.is_nvidia);
}

}  // namespace
}  // namespace anycl::test
