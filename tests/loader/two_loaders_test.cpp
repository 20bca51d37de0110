// A process may hold anycl's loader and another, and pass handles between them.
#include <array>

#include <dlfcn.h>

#include "loader/client.hpp"
#include "os/self.hpp"

namespace anycl::test {
namespace {

/// The functions that the test needs, from one loader.
struct Loader {
    explicit Loader(const std::string& path) : library(dlopen(path.c_str(), RTLD_NOW)) {}

    template <typename Function>
    Function find(const char* name) const {
        return reinterpret_cast<Function>(dlsym(library, name));
    }

    void* library;
};
#define VIA(loader, name) (loader).find<decltype(&name)>(#name)

void share_a_buffer(const Loader& first, const Loader& second, bool second_starts) {
    cl_device_id device = nullptr;
    cl_platform_id platform = nullptr;
    ASSERT_EQ(VIA(first, clGetPlatformIDs)(1, &platform, nullptr), CL_SUCCESS);
    ASSERT_EQ(VIA(first, clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr),
              CL_SUCCESS);
    cl_context context =
        VIA(first, clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr);
    std::array<cl_uint, 3> sent{4, 5, 6};
    cl_mem buffer = VIA(first, clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, sizeof sent,
                                               sent.data(), nullptr);

    if (second_starts) {
        cl_platform_id same = nullptr;
        ASSERT_EQ(VIA(second, clGetPlatformIDs)(1, &same, nullptr), CL_SUCCESS);
        EXPECT_EQ(same, platform);
    }
    cl_command_queue queue = VIA(second, clCreateCommandQueue)(context, device, 0, nullptr);
    for (const Loader* reader : {&first, &second}) {
        std::array<cl_uint, 3> received{};
        EXPECT_EQ(VIA(*reader, clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof received,
                                                    received.data(), 0, nullptr, nullptr),
                  CL_SUCCESS);
        EXPECT_EQ(received, sent);
    }
}

void share_in_both_orders(const Machine& machine, const std::string& other) {
    for (const bool second_starts : {true, false}) {
        machine.in_child(
            [&] { share_a_buffer(Loader(loader_path), Loader(other), second_starts); });
        machine.in_child(
            [&] { share_a_buffer(Loader(other), Loader(loader_path), second_starts); });
    }
}

TEST(TwoLoaders, OclIcdAndOursShareAnIcd1Driver) {
    const Machine machine;
    machine.add_manifest("pocl", "libpocl.so.2");
    share_in_both_orders(machine, ANYCL_SYSTEM_LOADER);
}

TEST(TwoLoaders, TwoOfOursShareAnIcd2Driver) {
    const Machine machine;
    machine.add("new", MockDriver().icd2());
    share_in_both_orders(machine, machine.copy(loader_path, "copy/libOpenCL.so.1"));
}

TEST(TwoLoaders, OclIcdAndOursShareARealIcd2Driver) {
    const auto prefix = os::current_environment().get("ANYCL_TEST_CONDA_PREFIX");
    if (prefix.empty())
        GTEST_SKIP() << "ANYCL_TEST_CONDA_PREFIX names no environment with PoCL 7 and ocl-icd";
    const Machine machine;
    machine.add_manifest("pocl", prefix + "/lib/libpocl.so.2");
    share_in_both_orders(machine, prefix + "/lib/libOpenCL.so.1");
}

}  // namespace
}  // namespace anycl::test
