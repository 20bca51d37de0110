#include <cstdlib>

#include <gmock/gmock.h>

#include "os/self.hpp"

int main(int argc, char** argv) {
    // Neither the developer's settings nor their caches may decide a result.
    const auto environment = anycl::os::current_environment();
    for (const auto& [name, value] : environment.variables()) {
        const bool steers_discovery = name.starts_with("OCL_ICD_") || name.starts_with("OPENCL_") ||
                                      name == "CONDA_PREFIX" || name == "VIRTUAL_ENV";
        if (steers_discovery) unsetenv(name.c_str());
    }
    // scripts/on-driver chooses the driver for the array tests.
    if (const char* driver = std::getenv("ANYCL_TEST_DRIVER")) setenv("OCL_ICD_VENDORS", driver, 1);
    setenv("XDG_CACHE_HOME", ANYCL_BUILD_DIR "/test-cache", 1);

    testing::InitGoogleMock(&argc, argv);
    return RUN_ALL_TESTS();
}
