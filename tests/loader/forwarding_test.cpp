#include <tuple>

#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::HasSubstr;

/// Calls with `handle` first and zeros after it. Returns the error, however it is delivered.
template <typename Result, typename... Arguments>
cl_int call_with(void* handle, Result (*function)(Arguments...)) {
    cl_int error = CL_SUCCESS;
    std::tuple<Arguments...> arguments;
    if constexpr (sizeof...(Arguments) > 0) {
        auto& first = std::get<0>(arguments);
        auto& last = std::get<sizeof...(Arguments) - 1>(arguments);
        using First = std::remove_reference_t<decltype(first)>;
        if constexpr (std::is_class_v<std::remove_pointer_t<First>>)
            first = static_cast<First>(handle);
        if constexpr (std::is_same_v<decltype(last), cl_int*&>) last = &error;
    }
    if constexpr (std::is_same_v<Result, cl_int>) return std::apply(function, arguments);
    std::apply(function, arguments);
    return error;
}

const std::vector<std::pair<std::string, cl_int (*)(void*)>> exports{
#define ANYCL_FUNCTION(name, ...) {#name, [](void* handle) { return call_with(handle, &name); }},
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
};

/// These functions are left out, as the loader answers them itself, or the mock needs real
/// arguments for them.
constexpr std::string_view tested_elsewhere =
    "clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo clCreateContext "
    "clCreateContextFromType clGetContextInfo clCreateCommandQueue clCreateBuffer "
    "clCreateProgramWithSource clBuildProgram clGetProgramBuildInfo clCreateKernel clSetKernelArg "
    "clEnqueueNDRangeKernel clEnqueueReadBuffer clUnloadCompiler clWaitForEvents "
    "clGetExtensionFunctionAddress clGetExtensionFunctionAddressForPlatform";

void expect_each_export_to_reach_its_slot() {
    // The mock does not tell its objects apart, so its platform serves as every handle.
    for (const auto& [name, call] : exports) {
        if (text::has_word(tested_elsewhere, name)) continue;
        EXPECT_EQ(call(platforms().at(0)), CL_SUCCESS) << name;
        EXPECT_EQ(take_last_call(), name);
    }
}

TEST(Forwarding, EachExportReachesItsSlotUnderIcd1) {
    const Machine machine;
    machine.add("new", MockDriver().version(3, 1));
    machine.in_child(expect_each_export_to_reach_its_slot);
}

TEST(Forwarding, EachExportReachesItsFunctionUnderIcd2) {
    const Machine machine;
    machine.add("new", MockDriver().version(3, 1).icd2());
    machine.in_child(expect_each_export_to_reach_its_slot);
}

TEST(Forwarding, ANullHandleGivesItsTypesError) {
    Machine().in_child([] {
        EXPECT_EQ(clRetainDevice(nullptr), CL_INVALID_DEVICE);
        EXPECT_EQ(clRetainContext(nullptr), CL_INVALID_CONTEXT);
        EXPECT_EQ(clFinish(nullptr), CL_INVALID_COMMAND_QUEUE);
        EXPECT_EQ(clRetainMemObject(nullptr), CL_INVALID_MEM_OBJECT);
        EXPECT_EQ(clRetainSampler(nullptr), CL_INVALID_SAMPLER);
        EXPECT_EQ(call_with(nullptr, &clCreateKernel), CL_INVALID_PROGRAM);
        EXPECT_EQ(clRetainKernel(nullptr), CL_INVALID_KERNEL);
        EXPECT_EQ(clRetainEvent(nullptr), CL_INVALID_EVENT);
        for (const auto& [name, call] : exports) EXPECT_LE(call(nullptr), CL_SUCCESS) << name;
    });
}

TEST(Forwarding, ASlotThatIsEmptyOrPastTheEndIsRefused) {
    for (const auto& driver :
         {MockDriver().version(1, 1), MockDriver().version(1, 2).neighbours_after_table(),
          MockDriver().version(1, 2).icd2(),
          MockDriver().without("clCreatePipe").without("clGetHostTimer")}) {
        const Machine machine;
        machine.add("old", driver);
        machine.in_child([] {
            EXPECT_EQ(call_with(first_device(), &clCreatePipe), CL_INVALID_OPERATION);
            EXPECT_EQ(call_with(first_device(), &clGetHostTimer), CL_INVALID_OPERATION);
        });
    }
}

TEST(Forwarding, AnExtensionSlotPastTheEndIsRefused) {
    const Machine machine;
    machine.add("old", MockDriver().version(1, 0).neighbours_after_table());
    machine.in_child(
        [] { EXPECT_EQ(call_with(first_device(), &clGetGLObjectInfo), CL_INVALID_OPERATION); });
    // The extension is advertised, but the table ends before its slot.
    machine.add("old", MockDriver().version(1, 0).extensions("cl_khr_gl_sharing"));
    machine.in_child(
        [] { EXPECT_EQ(call_with(first_device(), &clGetGLObjectInfo), CL_INVALID_OPERATION); });
}

TEST(Forwarding, ADriverMayHaveATableForEachTypeOfObject) {
    const Machine machine;
    machine.add("split", MockDriver().separate_device_table());
    machine.in_child([] {
        EXPECT_EQ(call_with(first_device(), &clGetHostTimer), CL_SUCCESS);
        EXPECT_EQ(take_last_call(), "clGetHostTimer");
    });
}

TEST(Forwarding, ManyDriversKeepTheirOwnHandles) {
    const Machine machine;
    for (int i = 10; i < 50; ++i) machine.add(std::to_string(i));
    machine.in_child([] {
        ASSERT_EQ(platforms().size(), 40);
        for (int i = 0; i < 40; ++i)
            EXPECT_EQ(name_of(first_device(platforms()[i])), std::to_string(10 + i));
    });
}

TEST(Forwarding, ARefusalIsLogged) {
    Machine machine;
    machine.add("old", MockDriver().version(1, 1));
    machine.environment.set("ANYCL_LOG", "1");
    machine.in_child([] {
        testing::internal::CaptureStderr();
        call_with(first_device(), &clCreatePipe);
        EXPECT_THAT(testing::internal::GetCapturedStderr(),
                    HasSubstr("refused clCreatePipe (OpenCL 2.0)"));
    });
}

}  // namespace
}  // namespace anycl::test
