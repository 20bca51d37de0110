// Tests the emulations that need an extension which no installed driver has, on a driver that only
// records its calls.
#include <deque>

#include "dispatch/driver.hpp"
#include "emulation/rig.hpp"

namespace anycl::test {
namespace {

using Words = std::vector<cl_long>;

/// The arguments of the driver's last call.
Words recorded;

/// One handle serves as an object of any type.
struct RecordingDriver {
    const void* key = this;

    template <typename Handle>
    operator Handle*() {
        return reinterpret_cast<Handle*>(this);
    }
};

/// Every query is answered with the handle itself.
template <typename Handle>
cl_int answer_with_self(Handle handle, cl_uint, size_t capacity, void* value, size_t* size) {
    if (value && capacity == sizeof handle) *static_cast<Handle*>(value) = handle;
    if (size) *size = sizeof handle;
    return CL_SUCCESS;
}

RecordingDriver& listen(dispatch::Route route) {
    static std::deque<RecordingDriver> listeners;
    RecordingDriver& listener = listeners.emplace_back();
    route.key = listener.key;
    route.native.clGetDeviceInfo = answer_with_self;
    route.native.clGetContextInfo = answer_with_self;
    route.native.clGetCommandQueueInfo = answer_with_self;
    dispatch::publish(dispatch::build(std::move(route)));
    recorded.clear();
    return listener;
}

TEST(Fission, IsSpokenToInItsOwnNumbers) {
    dispatch::Route route{.extensions = "cl_ext_device_fission"};
    route.native.clCreateSubDevicesEXT = [](auto, const cl_device_partition_property_ext* list,
                                            auto...) {
        recorded.assign(list, list + (*list == CL_DEVICE_PARTITION_BY_COUNTS_EXT ? 5 : 3));
        return CL_DEVICE_PARTITION_FAILED_EXT;
    };
    route.native.clRetainDeviceEXT = [](auto) { return 1; };
    route.native.clReleaseDeviceEXT = [](auto) { return 2; };
    RecordingDriver& device = listen(route);
    const auto partition = [&](std::vector<cl_device_partition_property> list) {
        return cl.clCreateSubDevices(device, list.data(), 0, nullptr, nullptr);
    };

    EXPECT_EQ(partition({CL_DEVICE_PARTITION_EQUALLY, 2, 0}), CL_DEVICE_PARTITION_FAILED);
    EXPECT_EQ(recorded, (Words{CL_DEVICE_PARTITION_EQUALLY_EXT, 2, 0}));
    partition({CL_DEVICE_PARTITION_BY_COUNTS, 3, 1, 0, 0});
    EXPECT_EQ(recorded, (Words{CL_DEVICE_PARTITION_BY_COUNTS_EXT, 3, 1, 0, 0}));
    partition({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0});
    EXPECT_EQ(recorded,
              (Words{CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT, CL_AFFINITY_DOMAIN_NUMA_EXT, 0}));
    EXPECT_EQ(partition({}), CL_INVALID_VALUE);
    EXPECT_EQ(partition({0}), CL_INVALID_VALUE);
    EXPECT_EQ(partition({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, 3, 0}), CL_INVALID_VALUE);
    EXPECT_EQ(cl.clRetainDevice(device), 1);
    EXPECT_EQ(cl.clReleaseDevice(device), 2);
}

TEST(Fission, WorksOnADriverThatDroppedIt) {
    Rig rig("pocl");
    const cl_device_partition_property_ext list[] = {CL_DEVICE_PARTITION_BY_COUNTS_EXT, 1, 0, 0};
    cl_device_id part = nullptr;
    ASSERT_OK(cl.clCreateSubDevicesEXT(rig.device, list, 1, &part, nullptr));
    EXPECT_EQ(ask<cl_uint>(cl.clGetDeviceInfo, part, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    EXPECT_OK(cl.clReleaseDeviceEXT(part));
}

cl_int suggest(cl_command_queue, cl_kernel, cl_uint, const size_t*, const size_t* global,
               size_t* local) {
    *local = *global / 2;
    return CL_SUCCESS;
}

cl_program create_from_il(cl_context, const void*, size_t size, cl_int*) {
    recorded = {static_cast<cl_long>(size)};
    return nullptr;
}

cl_command_queue create_queue(cl_context, cl_device_id, const cl_properties* list, cl_int*) {
    recorded.assign(list, list + 3);
    return nullptr;
}

void* look_up(const char* text) {
    const std::string_view name = text;
    if (name == "clGetKernelSuggestedLocalWorkSizeKHR") return reinterpret_cast<void*>(suggest);
    if (name == "clCreateProgramWithILKHR") return reinterpret_cast<void*>(create_from_il);
    return name == "clCreateCommandQueueWithPropertiesKHR" ? reinterpret_cast<void*>(create_queue)
                                                           : nullptr;
}

TEST(KhrFunctions, ServeOnlyIfTheyAreAdvertised) {
    dispatch::Route route{.look_up = look_up};
    route.native.clCreateCommandQueue = [](auto...) { return cl_command_queue{}; };
    RecordingDriver& silent = listen(route);
    route.extensions =
        "cl_khr_il_program cl_khr_create_command_queue cl_khr_suggested_local_work_size";
    RecordingDriver& object = listen(route);

    const size_t global = 64;
    size_t local = 0;
    EXPECT_EQ(cl.clGetKernelSuggestedLocalWorkSize(silent, silent, 1, nullptr, &global, &local),
              CL_INVALID_OPERATION);
    EXPECT_OK(cl.clGetKernelSuggestedLocalWorkSize(object, object, 1, nullptr, &global, &local));
    EXPECT_EQ(local, 32);

    const cl_properties list[] = {CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, 0};
    cl.clCreateProgramWithIL(silent, "il", 2, nullptr);
    cl.clCreateCommandQueueWithProperties(silent, silent, list, nullptr);
    EXPECT_EQ(recorded, Words{});
    cl.clCreateProgramWithIL(object, "il", 2, nullptr);
    EXPECT_EQ(recorded, Words{2});
    cl.clCreateCommandQueueWithProperties(object, object, list, nullptr);
    EXPECT_THAT(recorded, testing::ElementsAreArray(list));
}

TEST(SubGroupQueries, GoToTheCoreOrKhrFunctionThatKnowsThem) {
    const auto echo = [](cl_kernel, cl_device_id, cl_uint name, auto...) {
        return static_cast<cl_int>(name);
    };
    const auto query = [](auto function, RecordingDriver& object, cl_uint name) {
        return function(object, object, name, 0, nullptr, 0, nullptr, nullptr);
    };
    dispatch::Route old;
    old.native.clGetKernelSubGroupInfoKHR = echo;
    dispatch::Route modern{.extensions = "cl_khr_subgroups"};
    modern.native.clGetKernelSubGroupInfo = echo;
    constexpr cl_int shared = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE;
    EXPECT_EQ(query(cl.clGetKernelSubGroupInfo, listen(old), shared), shared);
    EXPECT_EQ(query(cl.clGetKernelSubGroupInfo, listen(old), CL_KERNEL_MAX_NUM_SUB_GROUPS),
              CL_INVALID_OPERATION);
    EXPECT_EQ(query(cl.clGetKernelSubGroupInfoKHR, listen(modern), shared), shared);
}

template <cl_int code>
cl_mem report(cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint, cl_int* error) {
    *error = code;
    return nullptr;
}

TEST(GlTextures, GoToTheCallForTheirTarget) {
    const auto codes = [](auto function, RecordingDriver& context) {
        // 2D, a cube's last face, rectangle, 3D, 1D, and no target.
        Words result;
        for (const cl_GLenum target : {0x0DE1, 0x851A, 0x84F5, 0x806F, 0x0DE0, 0x851B}) {
            cl_int code = 0;
            function(context, 0, target, 0, 1, &code);
            result.push_back(code);
        }
        return result;
    };
    dispatch::Route old;
    old.native.clCreateFromGLTexture2D = report<2>;
    old.native.clCreateFromGLTexture3D = report<3>;
    dispatch::Route modern;
    modern.native.clCreateFromGLTexture = report<1>;
    constexpr cl_int bad = CL_INVALID_VALUE;
    EXPECT_EQ(codes(cl.clCreateFromGLTexture, listen(old)),
              (Words{2, 2, 2, 3, CL_INVALID_OPERATION, bad}));
    EXPECT_EQ(codes(cl.clCreateFromGLTexture2D, listen(modern)), (Words{1, 1, 1, bad, bad, bad}));
    EXPECT_EQ(codes(cl.clCreateFromGLTexture3D, listen(modern)),
              (Words{bad, bad, bad, 1, bad, bad}));
}

}  // namespace
}  // namespace anycl::test
