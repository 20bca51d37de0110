// These tests start real drivers in their own process.
#pragma once

#include <cstdlib>

#include <gmock/gmock.h>

#include <anycl/anycl.hpp>

namespace anycl::test {

inline Device device_of(std::string_view platform_name) {
    setenv("LP_CL", "1", 1);
    setenv("RUSTICL_ENABLE", "llvmpipe", 1);
    // This driver's package installs no manifest.
    if (platform_name == "Oclgrind")
        setenv("OCL_ICD_FILENAMES", "/usr/lib/oclgrind/liboclgrind-rt-icd.so", 1);
    for (const Device& device : devices()) {
        if (device.platform().name() == platform_name) return device;
    }
    throw std::runtime_error("these tests need the platform " + std::string(platform_name));
}

template <typename Test>
struct OnDevice : Test {
    explicit OnDevice(std::string_view platform) : device(device_of(platform)) {}

    Kernel build(std::string_view source) const {
        return Program(context, source).build().kernels().at(0);
    }

    Device device;
    Context context{device};
    Queue queue{context};
};

inline constexpr const char* pocl = "Portable Computing Language";

struct OnPocl : OnDevice<testing::Test> {
    OnPocl() : OnDevice(pocl) {}
};

/// PoCL, and Clover as a device of OpenCL 1.1.
struct OnEachDriver : OnDevice<testing::TestWithParam<const char*>> {
    OnEachDriver() : OnDevice(GetParam()) {}
};

/// Returns the message of the Error that `action` throws.
template <typename Action>
std::string error_of(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

#define EXPECT_ERROR(statement, part) \
    EXPECT_THAT(::anycl::test::error_of([&] { statement; }), testing::HasSubstr(part))

}  // namespace anycl::test
