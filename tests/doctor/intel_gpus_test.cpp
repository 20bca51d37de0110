#include "doctor/intel_gpus.hpp"

#include <gmock/gmock.h>

namespace anycl::doctor {
namespace {

using Runtime = IntelGeneration::Runtime;

MATCHER_P2(IsGeneration, name, runtime, "") {
    return arg != nullptr && arg->name == name && arg->runtime == runtime;
}

MATCHER_P2(StartsAt, release, kernel, "") {
    return arg != nullptr && arg->first_release == release && arg->first_kernel == kernel;
}

TEST(IntelGpus, TheLegacyRuntimeServesBroadwellToIceLake) {
    EXPECT_THAT(intel_generation(0x0166), IsGeneration("Ivy Bridge", Runtime::beignet));
    EXPECT_THAT(intel_generation(0x1616), IsGeneration("Broadwell", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x3e92), IsGeneration("Coffee Lake", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x8a52), IsGeneration("Ice Lake", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x4555), IsGeneration("Elkhart Lake", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x4e61), IsGeneration("Jasper Lake", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x9a49), IsGeneration("Tiger Lake", Runtime::current));
}

TEST(IntelGpus, GenerationsThatShareAFirstByteAreToldApart) {
    EXPECT_THAT(intel_generation(0x0a16), IsGeneration("Haswell", Runtime::beignet));
    EXPECT_THAT(intel_generation(0x0a84), IsGeneration("Apollo Lake", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x5a52), IsGeneration("Cannon Lake", Runtime::none));
    EXPECT_THAT(intel_generation(0x5a85), IsGeneration("Apollo Lake", Runtime::legacy));
    EXPECT_THAT(intel_generation(0x7d51), IsGeneration("Arrow Lake", Runtime::current));
    EXPECT_THAT(intel_generation(0x7d55), IsGeneration("Meteor Lake", Runtime::current));
}

TEST(IntelGpus, ALateModelNeedsMoreThanItsGeneration) {
    EXPECT_THAT(intel_generation(0x64a0), StartsAt("24.31", "6.12"));
    EXPECT_THAT(intel_generation(0xe20b), StartsAt("24.31", "6.12"));
    EXPECT_THAT(intel_generation(0xe211), StartsAt("25.18", ""));
    EXPECT_THAT(intel_generation(0xb080), StartsAt("25.05", "6.17"));
    EXPECT_THAT(intel_generation(0xb084), StartsAt("25.31", "6.17"));
}

TEST(IntelGpus, OtherDevicesOfIntelAreUnknown) {
    // These are a Xeon Phi, two NPUs, and the graphics that Cedarview took from PowerVR.
    for (const std::uint32_t device : {0x2250U, 0x7d1dU, 0xb03eU, 0x0be1U, 0U, 0x164a0U})
        EXPECT_EQ(intel_generation(device), nullptr) << device;
}

}  // namespace
}  // namespace anycl::doctor
