#include "emulation/rig.hpp"

namespace anycl::test {
namespace {

void set_arguments(cl_kernel kernel, cl_mem out, cl_int value) {
    EXPECT_OK(cl.clSetKernelArg(kernel, 0, sizeof out, &out));
    EXPECT_OK(cl.clSetKernelArg(kernel, 1, sizeof value, &value));
    EXPECT_OK(cl.clSetKernelArg(kernel, 2, 64, nullptr));
}

cl_kernel clone(Rig& rig, cl_kernel source) {
    cl_int code = CL_INVALID_VALUE;
    cl_kernel copy = cl.clCloneKernel(source, &code);
    EXPECT_OK(code);
    return rig.keep(copy);
}

cl_int launch(const Rig& rig, cl_kernel kernel, const std::size_t* offset = nullptr) {
    const std::size_t one = 1;
    return cl.clEnqueueNDRangeKernel(rig.queue, kernel, 1, offset, &one, &one, 0, nullptr, nullptr);
}

class Clone : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(On, Clone, testing::Values("1.0", "1.2", "clover"), driver_label);

TEST_P(Clone, TakesTheArgumentsAndThenGoesItsOwnWay) {
    Rig rig(GetParam());
    ASSERT_EQ(rig.support("clCloneKernel"), Kind::emulated);
    cl_mem out = rig.buffer(Bytes(4));
    cl_kernel source = rig.store_kernel();
    EXPECT_EQ(launch(rig, clone(rig, source)), CL_INVALID_KERNEL_ARGS);

    set_arguments(source, out, 5);
    EXPECT_NE(cl.clSetKernelArg(source, 1, 1, "rejected"), CL_SUCCESS);
    ASSERT_OK(cl.clRetainKernel(source));
    ASSERT_OK(cl.clReleaseKernel(source));
    ASSERT_OK(cl.clRetainMemObject(out));
    ASSERT_OK(cl.clReleaseMemObject(out));
    cl_kernel copy = clone(rig, source);
    set_arguments(source, out, 6);
    EXPECT_EQ(rig.run(copy, out), 5);
    EXPECT_EQ(rig.run(source, out), 6);
    EXPECT_EQ(rig.run(clone(rig, copy), out), 5);
}

TEST_P(Clone, LeavesOutABufferThatIsGone) {
    Rig rig(GetParam());
    cl_kernel source = rig.store_kernel();
    cl_mem gone = cl.clCreateBuffer(rig.context, CL_MEM_READ_WRITE, 4, nullptr, nullptr);
    set_arguments(source, gone, 5);
    ASSERT_OK(cl.clReleaseMemObject(gone));
    cl_mem successor = rig.buffer(Bytes(4));

    cl_kernel copy = clone(rig, source);
    EXPECT_EQ(launch(rig, copy), CL_INVALID_KERNEL_ARGS);
    ASSERT_OK(cl.clSetKernelArg(copy, 0, sizeof successor, &successor));
    EXPECT_EQ(rig.run(copy, successor), 5);
}

TEST(Clones, InheritNothingFromAnEarlierKernelAtTheSameAddress) {
    Rig rig("1.2");
    cl_mem out = rig.buffer(Bytes(4));
    auto* program = ask<cl_program>(cl.clGetKernelInfo, rig.store_kernel(), CL_KERNEL_PROGRAM);
    for (int round = 0; round < 10; ++round) {
        cl_kernel kernel = nullptr;
        ASSERT_OK(cl.clCreateKernelsInProgram(program, 1, &kernel, nullptr));
        EXPECT_EQ(launch(rig, clone(rig, kernel)), CL_INVALID_KERNEL_ARGS);
        set_arguments(kernel, out, round);
        EXPECT_EQ(rig.run(clone(rig, kernel), out), round);
        ASSERT_OK(cl.clReleaseKernel(kernel));
    }
}

TEST(Clones, AreRefusedForAKernelFromAnotherLoader) {
    Rig rig("1.2");
    auto* program = ask<cl_program>(cl.clGetKernelInfo, rig.store_kernel(), CL_KERNEL_PROGRAM);
    cl_kernel unseen = rig.keep(rig.route().native.clCreateKernel(program, "store", nullptr));
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(cl.clCloneKernel(unseen, &code), nullptr);
    EXPECT_EQ(code, CL_INVALID_OPERATION);
}

TEST(Task, IsALaunchOfOneWorkItem) {
    Rig rig("modern");
    cl_mem out = rig.buffer(Bytes(8));
    cl_kernel kernel = rig.store_kernel();
    EXPECT_EQ(cl.clEnqueueTask(rig.queue, kernel, 0, nullptr, nullptr), CL_INVALID_KERNEL_ARGS);
    EXPECT_EQ(cl.clEnqueueTask(rig.queue, nullptr, 0, nullptr, nullptr), CL_INVALID_KERNEL);
    set_arguments(kernel, out, -1);
    cl_event event = nullptr;
    ASSERT_OK(cl.clEnqueueTask(rig.queue, kernel, 0, nullptr, &event));
    EXPECT_EQ(command_type(rig.keep(event)), CL_COMMAND_TASK);
    EXPECT_EQ(rig.read(out), (Bytes{255, 255, 255, 255, 0, 0, 0, 0}));
}

TEST(GlobalOffset, OfZeroSuitsOpenCL10) {
    Rig rig("1.0");
    cl_kernel kernel = rig.store_kernel();
    set_arguments(kernel, rig.buffer(Bytes(8)), 1);
    const std::size_t offsets[] = {0, 1};
    EXPECT_OK(launch(rig, kernel, &offsets[0]));
    EXPECT_EQ(launch(rig, kernel, &offsets[1]), CL_INVALID_GLOBAL_OFFSET);
}

}  // namespace
}  // namespace anycl::test
