#include <thread>

#include "runtime/fixture.hpp"

namespace anycl::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* set_source =
    "kernel void set(global int* out, int value) { out[get_global_id(0)] = value; }";

static_assert(KernelArgument<cl_float4> && KernelArgument<Buffer> &&
              KernelArgument<std::nullptr_t>);
static_assert(!KernelArgument<int*> && !KernelArgument<std::vector<int>> && !KernelArgument<bool> &&
              !KernelArgument<std::span<int>>);

struct Launches : OnEachDriver {};
INSTANTIATE_TEST_SUITE_P(, Launches, testing::Values(pocl, "Clover"));

TEST_P(Launches, TakeALocalSizeAnOffsetAndLocalMemory) {
    const Kernel reverse = build(R"(kernel void reverse(global int* x, local int* tile) {
        tile[get_local_id(0)] = x[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)]; })");
    const Buffer buffer(context, std::vector{0, 1, 2, 3, 4});
    reverse(queue, Range(4).local(2).offset(1), buffer, local_memory<int>(2));
    reverse(queue, 0, buffer, local_memory<int>(2)).wait();
    EXPECT_THAT(queue.read<int>(buffer), ElementsAre(0, 2, 1, 4, 3));
}

TEST_P(Launches, NameTheKernelAndTheLimit) {
    const Kernel set = build(set_source);
    const Buffer out(context, 64);
    const std::size_t limit = set.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device);
    EXPECT_ERROR(set(queue, 4, out), "kernel 'set' takes 2 arguments, but got 1");
    EXPECT_ERROR(set(queue, 4, out, 1.0), "kernel 'set', argument 2");
    EXPECT_ERROR(set(queue, Range(2 * limit).local(2 * limit), out, 1),
                 "exceeds the limit of " + std::to_string(limit));
    EXPECT_ERROR(set(queue, Range(10).local(4), out, 1), "4 does not divide the global size 10");
    EXPECT_ERROR(set(queue, Range(10).local(0), out, 1), "0 does not divide");
    EXPECT_ERROR(set(queue, Range(4, 4).local(2), out, 1), "has 2 dimensions, but the work-group");
    EXPECT_ERROR(set(queue, -1, out, 1), "-1 cannot be a size");
}

TEST_P(Launches, FailedBuildsCarryTheLog) {
    try {
        Program(context, "kernel void k() { misspelt; }").build();
        FAIL();
    } catch (const Error& error) {
        EXPECT_EQ(error.call(), "clBuildProgram");
        EXPECT_EQ(error.code(), CL_BUILD_PROGRAM_FAILURE);
        EXPECT_EQ(error.code_name(), "CL_BUILD_PROGRAM_FAILURE");
        EXPECT_THAT(error.build_log(), HasSubstr("misspelt"));
        EXPECT_THAT(error.what(), AllOf(HasSubstr("misspelt"), HasSubstr(device.name())));
    }
}

using Kernels = OnPocl;

TEST_F(Kernels, RefuseANumberInPlaceOfABuffer) {
    const Kernel set = build(set_source);
    const Buffer out(context, 4);
    EXPECT_ERROR(
        set(queue, 1, cl_ulong{1234}, 1),
        "kernel 'set', argument 1 ('out', global int*): got a value of 8 bytes; pass a buffer");
    EXPECT_ERROR(set(queue, 1, out, out), "argument 2 ('value', int): got a buffer");
    EXPECT_ERROR(set.set_argument(2, 1), "no argument at this position");
}

TEST_F(Kernels, ConvertANumberOrRefuseIt) {
    const Kernel pass = build(R"(kernel void pass(global float* out, float real, uchar small,
                                                  uint natural, long wide, float2 pair) {
        out[0] = real, out[1] = small, out[2] = natural >> 31, out[3] = wide; })");
    const Buffer out(context, 4 * sizeof(float));
    const cl_float2 pair{};
    pass(queue, 1, out, 3, 200, -1, -4, pair);
    EXPECT_THAT(queue.read<float>(out), ElementsAre(3, 200, 1, -4));
    pass(queue, 1, out, 0.5, 'a', std::size_t{7}, 5U, pair);
    EXPECT_THAT(queue.read<float>(out), ElementsAre(0.5, 97, 0, 5));

    EXPECT_ERROR(pass(queue, 1, out, 0, 0, 1.0F, 0, pair),
                 "('natural', uint): got a number of float32; pass an integer");
    EXPECT_ERROR(pass(queue, 1, out, 0, 256, 0, 0, pair), "out of that type's range");
    EXPECT_ERROR(pass(queue, 1, out, 0, 0, -1L, 0, pair), "out of that type's range");
    EXPECT_ERROR(pass(queue, 1, out, 1e39, 0, 0, 0, pair), "out of that type's range");
    EXPECT_ERROR(pass(queue, 1, out, 0, 0, 0, 0, 1.0), "pass a vector");
}

TEST_F(Kernels, ServeThreadsThroughSeparateWrappers) {
    constexpr int count = 200;
    const Kernel set = build("kernel void set(global int* out, int at, int v) { out[at] = v; }");
    const auto work = [&](int id) {
        const Kernel wrapper(set.raw(), Ownership::retain);
        const Queue own(context);
        const Buffer out(context, std::vector<int>(count));
        for (int at = 0; at < count; ++at) wrapper(own, 1, out, at, id);
        EXPECT_THAT(own.read<int>(out), Each(id));
    };
    std::vector<std::jthread> threads;
    for (const int id : {1, 2, 3, 4}) threads.emplace_back(work, id);
}

TEST_F(Kernels, WaitForTheirEvents) {
    const Buffer out(context, std::vector{0});
    const UserEvent gate(context);
    const Event done = build(set_source)(queue, 1, {gate, queue.marker()}, out, 7);
    EXPECT_GT(done.status(), CL_RUNNING);
    gate.complete();
    EXPECT_THAT(queue.read<int>(out), ElementsAre(7));
}

using Programs = OnPocl;

TEST_F(Programs, ComeFromBinariesAndFromSourceWithAByteOrderMark) {
    const auto binaries =
        Program(context, std::string("\xEF\xBB\xBF") + set_source).build().binaries();
    const Program program = Program::from_binaries(context, binaries).build();
    const Buffer out(context, sizeof(int));
    program.kernel("set")(queue, 1, out, 3);
    EXPECT_THAT(queue.read<int>(out), ElementsAre(3));
    EXPECT_ERROR(program.kernel("sett"), "no kernel 'sett'; it has set");
    EXPECT_ERROR(Program::from_binaries(context, {}), "got 0 for 1 device");
    EXPECT_ERROR(Program::from_il(context, std::array{1, 2, 3}), "clCreateProgramWithIL");
}

TEST_F(Programs, AreCompiledAndLinked) {
    const Program header(context, "int answer(void);");
    const Program callee(context, "int answer(void) { return VALUE; }");
    const Program caller(context,
                         "#include \"a.h\"\nkernel void k(global int* x) { *x = answer(); }");
    const Buffer out(context, sizeof(int));
    Program::link({caller.compile("", {{"a.h", header}}), callee.compile("-DVALUE=42")})
        .kernel("k")(queue, 1, out);
    EXPECT_THAT(queue.read<int>(out), ElementsAre(42));
}

}  // namespace
}  // namespace anycl::test
