// Libraries that export OpenCL's functions and are no ICDs: drivers, and loaders in disguise.
#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* stand_in = ANYCL_DIRECT_DRIVER;

/// The least that lists a device, whose name is the macro NAME.
constexpr std::string_view least_driver = R"(
#include <string.h>
static int give(const char* text, size_t room, char* value, size_t* size) {
    if (value) strncpy(value, text, room);
    if (size) *size = strlen(text) + 1;
    return 0;
}
static int list(size_t handle, size_t* handles, unsigned* count) {
    if (handles) *handles = handle;
    if (count) *count = 1;
    return 0;
}
LINKAGE int clGetPlatformIDs(unsigned n, size_t* ids, unsigned* count) { return list(0x7fff0000, ids, count); }
LINKAGE int clGetDeviceIDs(void* p, long long type, unsigned n, size_t* ids, unsigned* count) { return list(1, ids, count); }
LINKAGE int clGetPlatformInfo(void* p, int query, size_t room, char* value, size_t* size) {
    return give(query == 0x901 ? "OpenCL 1.1 " : NAME, room, value, size);
}
LINKAGE int clGetDeviceInfo(void* d, int query, size_t room, char* value, size_t* size) {
    if (query == 0x102B) return give(NAME, room, value, size);
    if (value) memset(value, 0, room);
    return 0;
}
LINKAGE int clRetainDevice(void* d) { __builtin_trap(); }
)";

class Direct : public testing::Test, protected Machine {
protected:
    std::string compile_driver(const std::string& file, const std::string& name,
                               const std::string& more = "",
                               const std::string& linkage = "") const {
        return compile(file, std::string(least_driver) + more,
                       {"-shared", "-fPIC", "-DNAME=\"" + name + '"', "-DLINKAGE=" + linkage,
                        "-Wl,-soname,libOpenCL.so.1"});
    }
};

struct Session {
    cl_device_id device = first_device();
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);

    cl_mem buffer() const { return clCreateBuffer(context, 0, sizeof(cl_long), nullptr, nullptr); }

    cl_kernel store_kernel() const {
        const char* source = "kernel void store(global long* out, long value) { *out = value; }";
        cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
        return clCreateKernel(program, "store", nullptr);
    }

    cl_long result_of(cl_kernel kernel, cl_mem out) const {
        cl_long value = -1;
        EXPECT_EQ(clEnqueueTask(queue, kernel, 0, nullptr, nullptr), CL_SUCCESS);
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
        return value;
    }
};

TEST_F(Direct, ADriverIsNamedLikeAnIcdWhateverItsFileIsCalled) {
    const auto library = compile_driver("vendor/libOpenCL.so", "Board");
    for (const char* variable : {"OCL_ICD_FILENAMES", "OCL_ICD_VENDORS"}) {
        EXPECT_EQ(run({"env", text::concat(variable, '=', library), lister}).output, "Board\n");
    }
    add_manifest("board", library);
    EXPECT_THAT(devices_on(*this), ElementsAre("Board"));
    EXPECT_THAT(log_of(*this), HasSubstr("using the cached probe"));
}

TEST_F(Direct, AKernelRunsWithNumbersForHandlesAndNewerFunctionsAreEmulated) {
    add_manifest("direct", stand_in);
    in_child([] {
        EXPECT_THAT(platforms(), ElementsAre(reinterpret_cast<cl_platform_id>(0x7fff0000)));
        const Session session;
        cl_mem out = session.buffer();
        cl_mem other = session.buffer();
        ASSERT_EQ(reinterpret_cast<std::uintptr_t>(other), 2U);
        cl_kernel kernel = session.store_kernel();
        const cl_long two = 2;
        clSetKernelArg(kernel, 0, sizeof out, &out);
        clSetKernelArg(kernel, 1, sizeof two, &two);
        // The clone must not take the integer for the buffer that is gone.
        clReleaseMemObject(other);
        EXPECT_EQ(session.result_of(clCloneKernel(kernel, nullptr), out), 2);

        EXPECT_EQ(clSVMAlloc(session.context, CL_MEM_READ_WRITE, 8, 0), nullptr);
        EXPECT_EQ(clFinish(nullptr), CL_INVALID_COMMAND_QUEUE);
        EXPECT_EQ(clFinish(reinterpret_cast<cl_command_queue>(77)), CL_INVALID_COMMAND_QUEUE);
        EXPECT_EQ(name_of(reinterpret_cast<cl_platform_id>(77)), "");
    });
}

TEST_F(Direct, AFunctionThatIsNewerThanThePlatformIsNotCalled) {
    add_manifest("old", compile_driver("old.so", "Old"));
    in_child([] { EXPECT_EQ(clRetainDevice(first_device()), CL_SUCCESS); });
}

TEST_F(Direct, TheFirstCallMayBringAHandleFromTheDriverItself) {
    const auto library = compile_driver("own.so", "Own");
    add_manifest("own", library);
    in_child([] { EXPECT_EQ(name_of(reinterpret_cast<cl_device_id>(1)), "Own"); });
    in_child([] { EXPECT_EQ(name_of(reinterpret_cast<cl_platform_id>(0x7fff0000)), "Own"); });
}

TEST_F(Direct, APixelsLibraryIsEnabledAndAskedForEachFunction) {
    const auto* look_up = R"(
static int is_enabled;
void enableOpenCL(void) { is_enabled = 1; }
#define OFFER(function) if (is_enabled && !strcmp(name, #function)) return function;
void* loadOpenCLPointer(const char* name) {
    OFFER(clGetPlatformIDs) OFFER(clGetDeviceIDs) OFFER(clGetPlatformInfo) OFFER(clGetDeviceInfo)
    return 0;
})";
    add_manifest("pixel", compile_driver("libOpenCL-pixel.so", "Pixel", look_up, "static"));
    EXPECT_THAT(devices_on(*this), ElementsAre("Pixel"));
}

TEST_F(Direct, TheIcdThatADriverIsBuiltOnDoesNotShowThrough) {
    const auto icd = add("inner");
    environment.set("OCL_ICD_VENDORS", compile("outer.so", least_driver,
                                               {"-shared", "-fPIC", "-DNAME=\"Outer\"",
                                                "-DLINKAGE=", "-Wl,--no-as-needed", icd}));
    EXPECT_THAT(devices_on(*this), ElementsAre("Outer"));
}

TEST_F(Direct, AShimGetsItsOtherFunctionsFromTheDriverAndAStubIsThatDriverAgain) {
    const auto driver = compile("libOpenCL_vendor.so", least_driver,
                                {"-shared", "-fPIC", "-DNAME=\"Vendor\"", "-DLINKAGE="});
    const std::vector<std::string> over_it{"-shared", "-fPIC", "-Wl,--no-as-needed", driver};
    const auto* one_platform =
        "int clGetPlatformIDs(int n, long* ids, int* count) { if (ids) *ids = 5; if (count) *count "
        "= 1; return 0; }";
    environment.set("OCL_ICD_VENDORS", compile("shim.so", one_platform, over_it));
    EXPECT_THAT(devices_on(*this), ElementsAre("Vendor"));
    environment.set("OCL_ICD_VENDORS", compile("stub.so", "int unused;", over_it) + ':' + driver);
    EXPECT_THAT(devices_on(*this), ElementsAre("Vendor"));
    EXPECT_THAT(log_of(*this), HasSubstr("already gives its platform"));
}

TEST_F(Direct, TwoDriversWithEqualHandlesAreToldApart) {
    add_manifest("a", compile_driver("a.so", "Alpha"));
    add_manifest("b", compile_driver("b.so", "Beta"));
    EXPECT_THAT(devices_on(*this), ElementsAre("Alpha"));
    environment.set("ANYCL_DEVICES", "beta,alpha");
    EXPECT_THAT(devices_on(*this), ElementsAre("Beta"));
}

TEST_F(Direct, BesideIcdsTheSideWithThePreferredDeviceIsChosen) {
    add_manifest("a", "libpocl.so.2");
    add_manifest("b", stand_in);
    EXPECT_THAT(devices_on(*this), ElementsAre(Not("Direct device")));
    EXPECT_THAT(
        anycl({"info"}).output,
        HasSubstr("set the platform Direct aside for Portable Computing Language: Direct is no "
                  "ICD, so one program cannot have both; ANYCL_DEVICES=1 chooses it instead"));
    environment.set("ANYCL_DEVICES", "1");
    EXPECT_THAT(devices_on(*this), ElementsAre("Direct device"));

    environment.unset("ANYCL_DEVICES").set("DIRECT_TYPE", "gpu");
    EXPECT_THAT(devices_on(*this), ElementsAre("Direct device"));
    const auto check = anycl({"check", write("k.cl", "kernel void k(global int* a) { *a = 1; }")});
    EXPECT_THAT(check.output, testing::AllOf(HasSubstr("Direct device"), HasSubstr("Portable")));

    environment.set("DIRECT_FAULT", "build");
    EXPECT_THAT(log_of(*this), HasSubstr("the device of Direct fails the test kernel"));
    EXPECT_THAT(devices_on(*this), ElementsAre(Not("Direct device")));
}

TEST_F(Direct, ACrashStaysInTheProbe) {
    add("good");
    add_manifest("direct", stand_in);
    environment.set("DIRECT_FAULT", "crash");
    EXPECT_EQ(devices_on(*this).size(), 1U);
    EXPECT_THAT(log_of(*this), HasSubstr("while listing its devices"));
}

/// A library that passes each call on to the function of the same name in TARGET.
constexpr std::string_view forwarder = R"(
#include <dlfcn.h>
typedef int (*Function)(void*, void*, void*, void*, void*);
#define FORWARD(name) int name(void* a, void* b, void* c, void* d, void* e) { \
    return ((Function)dlsym(dlopen(TARGET, RTLD_LAZY), #name))(a, b, c, d, e); }
FORWARD(clGetPlatformIDs) FORWARD(clGetPlatformInfo) FORWARD(clGetDeviceIDs) FORWARD(clGetDeviceInfo)
)";

TEST_F(Direct, ALoaderIsKnownByItsBehaviourAndNothingLoops) {
    add("good");
    const auto forward_to = [this](const std::string& name, const std::string& target) {
        return compile(name, forwarder, {"-shared", "-fPIC", "-DTARGET=\"" + target + '"', "-ldl"});
    };
    const auto renamed = copy(ANYCL_SYSTEM_LOADER, "renamed.so");
    ASSERT_TRUE(run({"patchelf", "--set-soname", "librenamed.so", renamed}).succeeded());
    const std::pair<std::string, std::string> loaders[] = {
        {renamed, "it says so itself"},
        {forward_to("to-ours.so", "libOpenCL.so.1"), "it gives error -1001"},
        {forward_to("to-theirs.so", renamed), "it hands on the platform of"}};
    for (const auto& [library, reason] : loaders) {
        environment.set("OCL_ICD_FILENAMES", library);
        EXPECT_EQ(devices_on(*this).size(), 1U) << library;
        EXPECT_THAT(log_of(*this), HasSubstr("is an OpenCL loader, not a driver: " + reason));

        // Without its helper, the loader tries each library in the program.
        const auto alone = copy(loader_path, "alone/libOpenCL.so.1");
        const auto result = run({"env", "LD_PRELOAD=" + alone, "ANYCL_LOG=1", lister});
        if (sanitized) continue;
        EXPECT_THAT(result.errors,
                    testing::AllOf(HasSubstr("without a probe"), HasSubstr("is an OpenCL loader")));
        EXPECT_EQ(text::split(result.output, "\n").size(), 1U) << library;
    }
}

TEST_F(Direct, ALibraryThatOnlyLinksToOneIsNoDriver) {
    add_manifest(
        "user",
        compile("user.so", "int clGetPlatformIDs(); int use(void) { return clGetPlatformIDs(); }",
                {"-shared", "-fPIC", "-Wl,--no-as-needed", loader_path}));
    EXPECT_THAT(devices_on(*this), IsEmpty());
    EXPECT_THAT(log_of(*this), HasSubstr("is not an OpenCL driver"));
}

}  // namespace
}  // namespace anycl::test
