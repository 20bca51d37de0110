// What the loader's tests do as an OpenCL program.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "api/functions.hpp"
#include "mock/machine.hpp"
#include "text/strings.hpp"

namespace anycl::test {

inline constexpr const char* lister = ANYCL_BUILD_DIR "/bin/list_devices";
inline constexpr const char* loader_path = ANYCL_PRIVATE_DIR "/libOpenCL.so.1";

/// Returns the devices that a new program sees. The program must exit successfully.
inline std::vector<std::string> devices_on(const Machine& machine) {
    const auto result = machine.run({lister});
    EXPECT_TRUE(result.succeeded()) << testing::PrintToString(result);
    return text::split(result.output, "\n");
}

/// Returns what a new program prints under ANYCL_LOG=1.
inline std::string log_of(const Machine& machine) {
    return machine.run({"env", "ANYCL_LOG=1", lister}).errors;
}

inline std::vector<cl_platform_id> platforms() {
    cl_uint count = 0;
    clGetPlatformIDs(0, nullptr, &count);
    std::vector<cl_platform_id> ids(count);
    if (count > 0) clGetPlatformIDs(count, ids.data(), nullptr);
    return ids;
}

inline cl_device_id first_device(cl_platform_id platform = nullptr) {
    cl_device_id device = nullptr;
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    return device;
}

inline std::string name_of(cl_platform_id platform) {
    char name[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
    return name;
}

inline std::string name_of(cl_device_id device) {
    char name[256] = "";
    clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, nullptr);
    return name;
}

/// Returns the last function that reached the first mock driver and has no effect there.
inline std::string take_last_call() {
    return reinterpret_cast<const char* (*)()>(
        clGetExtensionFunctionAddress("clTakeLastCallMOCK"))();
}

}  // namespace anycl::test
