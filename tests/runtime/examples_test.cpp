#include <algorithm>

#include <gmock/gmock.h>

#include "mock/machine.hpp"

namespace anycl::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string copy = ANYCL_BUILD_DIR "/bin/example_copy";

TEST(CopyExample, PrintsSixLimitsAndCopiesInUnder25Lines) {
    const auto result = Sandbox().run({copy});
    EXPECT_TRUE(result.succeeded()) << result.errors;
    EXPECT_THAT(result.output, testing::MatchesRegex("([A-Za-z -]+:( [1-9][0-9]*)+\n){6}"));
    EXPECT_LT(std::ranges::count(read(ANYCL_SOURCE_DIR "/examples/copy.cpp"), '\n'), 25);
}

TEST(DefaultDevice, SaysWhyThereIsNone) {
    Machine machine;
    EXPECT_THAT(machine.run({copy}).errors,
                AllOf(HasSubstr("CL_PLATFORM_NOT_FOUND_KHR"), HasSubstr("anycl doctor")));

    machine.add_manifest("gone", "/nowhere/libgone.so");
    machine.add("idle", MockDriver().no_devices());
    const auto result = machine.run({copy});
    EXPECT_EQ(result.code, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("gone.icd"), HasSubstr("idle.icd: it loads, but")));

    machine.add("card");
    machine.environment.set("ANYCL_DEVICES", "absent");
    EXPECT_THAT(machine.run({copy}).errors, AllOf(HasSubstr("ANYCL_DEVICES"), HasSubstr("card")));
}

}  // namespace
}  // namespace anycl::test
