#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> devices_in(cl_context context) {
    std::vector<cl_device_id> ids(8);
    std::size_t size = 0;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, 8 * sizeof(cl_device_id), ids.data(), &size);
    std::vector<std::string> names(size / sizeof(cl_device_id));
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of(ids[i]);
    return names;
}

cl_context context_of_type(cl_device_type type, cl_int* error = nullptr) {
    return clCreateContextFromType(nullptr, type, nullptr, nullptr, error);
}

TEST(PlatformCalls, WithoutDriversThereIsNoPlatform) {
    Machine().in_child([] {
        cl_uint count = 7;
        EXPECT_EQ(clGetPlatformIDs(0, nullptr, &count), CL_PLATFORM_NOT_FOUND_KHR);
        EXPECT_EQ(count, 0);
        cl_int error = 0;
        EXPECT_EQ(context_of_type(CL_DEVICE_TYPE_ALL, &error), nullptr);
        EXPECT_EQ(error, CL_INVALID_PLATFORM);
    });
}

TEST(PlatformCalls, BadArgumentsAreRefused) {
    const Machine machine;
    machine.add("a");
    machine.add("b");
    machine.in_child([] {
        cl_platform_id platform = nullptr;
        EXPECT_EQ(clGetPlatformIDs(0, nullptr, nullptr), CL_INVALID_VALUE);
        EXPECT_EQ(clGetPlatformIDs(0, &platform, nullptr), CL_INVALID_VALUE);
        EXPECT_EQ(clWaitForEvents(0, nullptr), CL_INVALID_VALUE);

        cl_int error = 0;
        const std::string readable(64, 'x');
        for (const auto junk : {cl_context_properties{0x1234},
                                reinterpret_cast<cl_context_properties>(readable.data())}) {
            const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, junk, 0};
            clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, nullptr, nullptr, &error);
            EXPECT_EQ(error, CL_INVALID_PLATFORM);
        }
        const cl_device_id mixed[] = {first_device(platforms()[0]), first_device(platforms()[1])};
        clCreateContext(nullptr, 2, mixed, nullptr, nullptr, &error);
        EXPECT_EQ(error, CL_INVALID_DEVICE);
        clCreateContext(nullptr, 0, mixed, nullptr, nullptr, &error);
        EXPECT_EQ(error, CL_INVALID_VALUE);
    });
}

TEST(PlatformCalls, NullMeansTheDefaultPlatform) {
    Machine machine;
    machine.add("a");
    machine.add("b");
    for (const auto& [value, name] : {std::pair{"", "a"}, {"1", "b"}, {"9", "a"}, {"junk", "a"}}) {
        machine.environment.set("OCL_ICD_DEFAULT_PLATFORM", value);
        machine.in_child([expected = name] {
            EXPECT_EQ(name_of(cl_platform_id{}), expected);
            EXPECT_THAT(devices_in(context_of_type(CL_DEVICE_TYPE_DEFAULT)), ElementsAre(expected));
            EXPECT_EQ(clUnloadPlatformCompiler(nullptr), CL_SUCCESS);
        });
    }
}

TEST(PlatformCalls, TheSelectionHoldsInEveryWayToADevice) {
    Machine machine;
    machine.add("a", MockDriver()
                         .device("gpu", "one")
                         .device("gpu", "two")
                         .device("gpu", "three")
                         .device("cpu", "four"));
    machine.environment.set("ANYCL_DEVICES", "three,0");
    EXPECT_THAT(devices_on(machine), ElementsAre("three", "one"));
    machine.in_child([] {
        EXPECT_THAT(devices_in(context_of_type(CL_DEVICE_TYPE_GPU)), ElementsAre("three", "one"));
        EXPECT_THAT(devices_in(context_of_type(CL_DEVICE_TYPE_DEFAULT)), ElementsAre("three"));
        cl_uint count = 7;
        EXPECT_EQ(clGetDeviceIDs(nullptr, CL_DEVICE_TYPE_CPU, 0, nullptr, &count),
                  CL_DEVICE_NOT_FOUND);
        EXPECT_EQ(count, 0);
    });
}

TEST(ExtensionLookup, TheLoaderDescribesItself) {
    Machine().in_child([] {
        void* function = clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD");
        EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(nullptr, "clGetICDLoaderInfoOCLICD"),
                  function);
        const auto get_info =
            reinterpret_cast<cl_int (*)(cl_uint, size_t, void*, size_t*)>(function);
        char value[64] = "";
        EXPECT_EQ(get_info(3, sizeof value, value, nullptr), CL_SUCCESS);
        EXPECT_STREQ(value, "anycl");
        EXPECT_EQ(get_info(3, 5, value, nullptr), CL_INVALID_VALUE);
        EXPECT_EQ(get_info(5, sizeof value, value, nullptr), CL_INVALID_VALUE);
    });
}

TEST(ExtensionLookup, PlatformsThatShareASuffixAreAllAsked) {
    const Machine machine;
    machine.add("A");
    machine.add("B");
    machine.in_child([] {
        EXPECT_NE(clGetExtensionFunctionAddress("clOnlyInBMOCK"), nullptr);
        EXPECT_NE(clGetExtensionFunctionAddressForPlatform(platforms()[1], "clOnlyInBMOCK"),
                  nullptr);
        EXPECT_EQ(clGetExtensionFunctionAddressForPlatform(platforms()[0], "clOnlyInBMOCK"),
                  nullptr);
        EXPECT_EQ(clGetExtensionFunctionAddress("clNoSuchMOCK"), nullptr);
        EXPECT_EQ(clGetExtensionFunctionAddress(nullptr), nullptr);
    });
}

TEST(ExtensionLookup, AFunctionWithASlotGoesThroughTheLoader) {
    const Machine machine;
    machine.add("a");
    machine.in_child([] {
        const auto retain = reinterpret_cast<decltype(&clRetainDeviceEXT)>(
            clGetExtensionFunctionAddress("clRetainDeviceEXT"));
        EXPECT_EQ(retain(first_device()), CL_SUCCESS);
        EXPECT_EQ(take_last_call(), "clRetainDeviceEXT");
    });
}

}  // namespace
}  // namespace anycl::test
