// Tests whole dispatch tables: every function on every driver, and what emulation leaves alone.
#include <bit>
#include <cstdlib>

#include "emulation/rig.hpp"
#include "support/sandbox.hpp"

namespace anycl::test {
namespace {

template <typename Type, typename Tuple>
constexpr bool is_in = false;
template <typename Type, typename... Members>
constexpr bool is_in<Type, std::tuple<Members...>> = (std::is_same_v<Type, Members> || ...);

/// One object of each type.
struct Objects {
    explicit Objects(Rig& owner) : rig(owner) {
        cl_kernel kernel = rig.store_kernel();
        cl_event event = nullptr;
        EXPECT_OK(cl.clEnqueueMarker(rig.queue, &event));
        EXPECT_OK(cl.clFinish(rig.queue));
        handles = {rig.platform,
                   rig.device,
                   rig.context,
                   rig.queue,
                   rig.buffer(Bytes(4)),
                   rig.keep(cl.clCreateSampler(rig.context, CL_TRUE, CL_ADDRESS_CLAMP,
                                               CL_FILTER_NEAREST, nullptr)),
                   ask<cl_program>(cl.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM),
                   kernel,
                   rig.keep(event)};
    }

    /// Calls with real handles and zeros otherwise. Returns the code, if the function has one.
    template <typename Result, typename... Parameters>
    std::optional<cl_int> call(Result (*function)(Parameters...)) {
        if constexpr (std::is_same_v<Result, cl_int>) {
            return function(argument<Parameters>()...);
        } else {
            error = 1;
            if constexpr (requires(Parameters... all) { rig.keep(function(all...)); }) {
                rig.keep(function(argument<Parameters>()...));
            } else {
                function(argument<Parameters>()...);
            }
            return error == 1 ? std::nullopt : std::optional(error);
        }
    }

    template <typename Parameter>
    Parameter argument() {
        if constexpr (is_in<Parameter, decltype(handles)>) {
            return std::get<Parameter>(handles);
        } else if constexpr (std::is_same_v<Parameter, cl_int*>) {
            return &error;
        } else {
            return {};
        }
    }

    Rig& rig;
    std::tuple<cl_platform_id, cl_device_id, cl_context, cl_command_queue, cl_mem, cl_sampler,
               cl_program, cl_kernel, cl_event>
        handles;
    cl_int error = 0;
};

class EveryFunction : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(On, EveryFunction,
                         testing::Values("1.0", "1.1", "1.2", "patchy", "modern", "pocl", "clover",
                                         "rusticl"),
                         driver_label);

// In slot order each release follows its retain.
TEST_P(EveryFunction, ReturnsAndIsRefusedExactlyAsListed) {
    Rig rig(GetParam());
    Objects objects(rig);
    // Functions without a handle start every driver that they find.
    setenv("OCL_ICD_VENDORS", ANYCL_SHIM, 1);
    const bool is_shim = rig.route().name.starts_with("Shim");
    const auto check = [&](const char* name, const std::function<std::optional<cl_int>()>& call) {
        const Kind kind = rig.support(name);
        // How a real driver takes nulls is not ours to test.
        if (kind == Kind::native && !is_shim) return;
        const auto code = call();
        if (kind == Kind::native || !code) return;
        EXPECT_EQ(*code == CL_INVALID_OPERATION, kind == Kind::refused) << name << ' ' << *code;
    };
#define ANYCL_FUNCTION(name, ...) check(#name, [&] { return objects.call(cl.name); });
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"
}

TEST(Emulation, LeavesEveryFunctionOfANewDriverAlone) {
    for (const char* driver : {"pocl", "rusticl"}) {
        const Rig rig(driver);
        const auto native = std::bit_cast<api::Slots>(rig.route().native);
        const auto calls = std::bit_cast<api::Slots>(rig.route().calls);
        ASSERT_NE(rig.route().native.clSetKernelArg, nullptr);
        for (std::size_t slot = 0; slot < api::slot_count; ++slot) {
            EXPECT_TRUE(!native[slot] || calls[slot] == native[slot])
                << driver << ' ' << api::functions[slot].name;
        }
        EXPECT_EQ(rig.support("clEnqueueWaitForEvents"), Kind::emulated);
        EXPECT_EQ(rig.support("clSetCommandQueueProperty"), Kind::refused);
    }
}

TEST(Emulation, LeavesCloverItsLaterCalls) {
    Rig rig("clover");
    EXPECT_EQ(rig.route().version, (api::Version{1, 1}));
    for (const char* name : {"clEnqueueFillBuffer", "clCompileProgram", "clCreateImage",
                             "clCreateCommandQueueWithProperties"}) {
        EXPECT_EQ(rig.support(name), Kind::native) << name;
    }
    cl_mem buffer = rig.buffer({1, 2, 3});
    ASSERT_OK(cl.clEnqueueFillBuffer(rig.queue, buffer, "\7", 1, 1, 2, 0, nullptr, nullptr));
    EXPECT_EQ(rig.read(buffer), (Bytes{1, 7, 7}));
}

os::Completion run_new_program(const std::string& driver, const std::string& platform = {}) {
    Sandbox sandbox;
    sandbox.environment.set("OCL_ICD_VENDORS", driver)
        .set("SHIM_PLATFORM", platform)
        .set("ANYCL_LOG", "1");
    return sandbox.run({ANYCL_NEW_PROGRAM});
}

TEST(NewProgram, RunsOnEachOldVersionWithItsRefusalsLogged) {
    for (const std::string version : {"1.0", "1.1", "1.2"}) {
        const auto result = run_new_program(ANYCL_SHIM, version);
        EXPECT_THAT(result.output, testing::StartsWith("OpenCL " + version));
        EXPECT_THAT(result.output, testing::EndsWith("\n42 42 7 7\n")) << result.errors;
        EXPECT_THAT(result.errors, testing::HasSubstr("clGetKernelSuggestedLocalWorkSize"));
    }
}

TEST(NewProgram, RunsOnOclgrind) {
    const auto result = run_new_program("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
    EXPECT_THAT(result.output, testing::HasSubstr("Oclgrind"));
    EXPECT_THAT(result.output, testing::EndsWith("\n42 42 7 7\n")) << result.errors;
}

}  // namespace
}  // namespace anycl::test
