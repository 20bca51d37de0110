// Queues, samplers, buffers and images, by the new calls on old drivers and the reverse.
#include <cstring>

#include "emulation/rig.hpp"

namespace anycl::test {
namespace {

using Properties = std::vector<cl_properties>;
using Answers = std::vector<cl_long>;
constexpr cl_image_format rgba{CL_RGBA, CL_UNORM_INT8};

/// Returns the error code, or else the new queue's flags.
cl_long make_queue(Rig& rig, const Properties& list) {
    cl_int code = CL_SUCCESS;
    auto* queue = rig.keep(
        cl.clCreateCommandQueueWithProperties(rig.context, rig.device, list.data(), &code));
    return queue ? ask<cl_long>(cl.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES) : code;
}

TEST(Queues, AreMadeFromProperties) {
    Rig rig("1.2");
    EXPECT_EQ(make_queue(rig, {}), 0);
    EXPECT_EQ(make_queue(rig, {0}), 0);
    for (const cl_properties flags : {0, 1, 2, 3})
        EXPECT_EQ(make_queue(rig, {CL_QUEUE_PROPERTIES, flags, 0}), flags);
    EXPECT_EQ(make_queue(rig, {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | 1, 0}),
              CL_INVALID_QUEUE_PROPERTIES);
    for (const Properties& list : {Properties{CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE, 0},
                                   {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE_DEFAULT, 0},
                                   {CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0, 0},
                                   {CL_QUEUE_SIZE, 64, 0},
                                   {0x7777, 1, 0}}) {
        EXPECT_EQ(make_queue(rig, list), CL_INVALID_VALUE) << testing::PrintToString(list);
    }
}

TEST(Queues, AreMadeFromFlags) {
    Rig rig("modern", true);
    EXPECT_EQ(ask<cl_bitfield>(cl.clGetCommandQueueInfo, rig.queue, CL_QUEUE_PROPERTIES), 3);
    cl_int code = CL_SUCCESS;
    EXPECT_EQ(cl.clCreateCommandQueue(rig.context, rig.device, CL_QUEUE_ON_DEVICE | 1, &code),
              nullptr);
    EXPECT_EQ(code, CL_INVALID_VALUE);
}

Answers modes_of(cl_sampler sampler) {
    Answers modes;
    for (const cl_uint name :
         {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE}) {
        modes.push_back(ask<cl_uint>(cl.clGetSamplerInfo, sampler, name));
    }
    return modes;
}

Answers make_sampler(Rig& rig, const Properties& list) {
    cl_int code = CL_SUCCESS;
    auto* sampler = rig.keep(cl.clCreateSamplerWithProperties(rig.context, list.data(), &code));
    return sampler ? modes_of(sampler) : Answers{code};
}

TEST(Samplers, AreMadeFromProperties) {
    for (const char* driver : {"1.0", "clover"}) {
        Rig rig(driver);
        EXPECT_EQ(make_sampler(rig, {}), (Answers{CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST}));
        EXPECT_EQ(make_sampler(
                      rig, {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_NORMALIZED_COORDS,
                            CL_FALSE, CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, 0}),
                  (Answers{CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR}));
        for (const Properties& list :
             {Properties{CL_SAMPLER_NORMALIZED_COORDS, 2, 0},
              {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR + (1ULL << 32), 0},
              {CL_SAMPLER_ADDRESSING_MODE, CL_FILTER_LINEAR, 0},
              {CL_SAMPLER_NORMALIZED_COORDS, 1, CL_SAMPLER_NORMALIZED_COORDS, 1, 0},
              {CL_SAMPLER_MIP_FILTER_MODE, CL_FILTER_LINEAR, 0}}) {
            EXPECT_EQ(make_sampler(rig, list), Answers{CL_INVALID_VALUE})
                << testing::PrintToString(list);
        }
    }
}

TEST(Samplers, AreMadeFromModes) {
    Rig rig("modern");
    auto* sampler = rig.keep(
        cl.clCreateSampler(rig.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, nullptr));
    EXPECT_EQ(modes_of(sampler), (Answers{CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR}));
}

TEST(MemoryObjects, TakeOnlyEmptyPropertyLists) {
    Rig rig("1.0");
    const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 2};
    for (const Properties& list : {Properties{}, {0}, {0x2051, 0, 0}}) {
        const cl_int expected = list.size() > 1 ? CL_INVALID_PROPERTY : CL_SUCCESS;
        cl_int code = 1;
        cl_mem made =
            cl.clCreateBufferWithProperties(rig.context, list.data(), 0, 8, nullptr, &code);
        EXPECT_EQ(std::pair(code, !rig.keep(made)), std::pair(expected, expected != CL_SUCCESS));
        made = cl.clCreateImageWithProperties(rig.context, list.data(), 0, &rgba, &shape, nullptr,
                                              &code);
        EXPECT_EQ(std::pair(code, !rig.keep(made)), std::pair(expected, expected != CL_SUCCESS));
    }
}

/// Returns the error code and the new image's pixels.
std::pair<cl_int, Bytes> make_image(Rig& rig, const cl_image_desc& shape, void* host,
                                    bool by_old_call = false) {
    const cl_mem_flags flags = host ? CL_MEM_COPY_HOST_PTR : 0;
    const bool is_3d = shape.image_type == CL_MEM_OBJECT_IMAGE3D;
    const Extent size{shape.image_width, shape.image_height, is_3d ? shape.image_depth : 1};
    cl_int code = 1;
    cl_mem image = nullptr;
    if (!by_old_call) {
        image = cl.clCreateImage(rig.context, flags, &rgba, &shape, host, &code);
    } else if (is_3d) {
        image = cl.clCreateImage3D(rig.context, flags, &rgba, size[0], size[1], size[2],
                                   shape.image_row_pitch, shape.image_slice_pitch, host, &code);
    } else {
        image = cl.clCreateImage2D(rig.context, flags, &rgba, size[0], size[1],
                                   shape.image_row_pitch, host, &code);
    }
    return {code, rig.keep(image) && host ? rig.read_image(image, size) : Bytes()};
}

TEST(Images, MatchTheNativeOnesInBothDirections) {
    Random random;
    Rig old("1.1");
    Rig modern("modern");
    Rig native("pocl");
    Bytes host = random.bytes(4096);
    for (int round = 0; round < 60; ++round) {
        const cl_mem_object_type type = round % 2 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
        cl_image_desc shape{type, random.between(1, 6), random.between(1, 6), random.between(2, 4)};
        if (random.one_in(2))
            shape.image_row_pitch = 4 * (shape.image_width + random.between(0, 3));
        if (round % 2)
            shape.image_slice_pitch =
                shape.image_row_pitch * (shape.image_height + random.between(0, 2));
        const auto expected = make_image(native, shape, host.data());
        ASSERT_OK(expected.first);
        ASSERT_EQ(make_image(old, shape, host.data()), expected);
        ASSERT_EQ(make_image(modern, shape, host.data(), true), expected);
    }
}

TEST(Images, ReportBadSizesWithTheCodeOfTheirCall) {
    Rig old("1.1");
    Rig modern("modern");
    Bytes host(4096);
    const std::pair<cl_image_desc, void*> cases[] = {
        {{CL_MEM_OBJECT_IMAGE2D, 0, 4}, nullptr},
        {{CL_MEM_OBJECT_IMAGE3D, 4, 4, 0}, nullptr},
        {{CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 16}, nullptr},
        {{CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 12}, host.data()},
        {{CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 18}, host.data()},
        {{CL_MEM_OBJECT_IMAGE3D, 4, 4, 2, 0, 0, 48}, host.data()},
        {{CL_MEM_OBJECT_IMAGE3D, 4, 4, 2, 0, 16, 72}, host.data()},
    };
    for (const auto& [shape, data] : cases) {
        EXPECT_EQ(make_image(old, shape, data).first, CL_INVALID_IMAGE_DESCRIPTOR);
        EXPECT_EQ(make_image(modern, shape, data, true).first, CL_INVALID_IMAGE_SIZE);
    }
    EXPECT_EQ(make_image(modern, {CL_MEM_OBJECT_IMAGE3D, 4, 4, 1}, nullptr, true).first,
              CL_INVALID_IMAGE_SIZE);
}

TEST(Images, OfLaterKindsAreRefused) {
    Rig rig("1.1");
    const auto code_for = [&](cl_image_desc shape) {
        return make_image(rig, shape, nullptr).first;
    };
    EXPECT_EQ(code_for({CL_MEM_OBJECT_IMAGE1D, 4}), CL_INVALID_OPERATION);
    EXPECT_EQ(code_for({CL_MEM_OBJECT_IMAGE2D_ARRAY, 4, 4, 0, 2}), CL_INVALID_OPERATION);
    EXPECT_EQ(code_for({CL_MEM_OBJECT_IMAGE3D, 4, 4, 1}), CL_INVALID_OPERATION);
    EXPECT_EQ(code_for({CL_MEM_OBJECT_BUFFER, 4, 4}), CL_INVALID_IMAGE_DESCRIPTOR);
    EXPECT_EQ(code_for({CL_MEM_OBJECT_IMAGE2D, 4, 4, 0, 0, 0, 0, 2}), CL_INVALID_IMAGE_DESCRIPTOR);
}

TEST(HostAccessFlags, AreAcceptedOneAtATime) {
    for (const char* driver : {"1.0", "1.1", "clover"}) {
        Rig rig(driver);
        const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 2, 2};
        EXPECT_EQ(rig.read(rig.buffer({1, 2}, CL_MEM_HOST_READ_ONLY)), (Bytes{1, 2}));
        cl_int code = 1;
        rig.keep(
            cl.clCreateImage(rig.context, CL_MEM_HOST_NO_ACCESS, &rgba, &shape, nullptr, &code));
        EXPECT_OK(code);
        EXPECT_EQ(cl.clCreateBuffer(rig.context, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 8,
                                    nullptr, &code),
                  nullptr);
        EXPECT_EQ(code, CL_INVALID_VALUE);
    }
}

TEST(HostAccessFlags, StayWithADriverThatKnowsThem) {
    Rig rig("clover");
    cl_mem buffer = rig.buffer({1}, CL_MEM_HOST_NO_ACCESS);
    EXPECT_TRUE(ask<cl_mem_flags>(cl.clGetMemObjectInfo, buffer, CL_MEM_FLAGS) &
                CL_MEM_HOST_NO_ACCESS);
}

TEST(InvalidatingMaps, Write) {
    Rig rig("1.1");
    cl_mem buffer = rig.buffer({1, 2, 3});
    cl_int code = 1;
    const auto map = [&](cl_map_flags flags) {
        return cl.clEnqueueMapBuffer(rig.queue, buffer, CL_TRUE, flags, 1, 1, 0, nullptr, nullptr,
                                     &code);
    };
    EXPECT_EQ(map(CL_MAP_WRITE_INVALIDATE_REGION | CL_MAP_READ), nullptr);
    EXPECT_EQ(code, CL_INVALID_VALUE);
    void* mapped = map(CL_MAP_WRITE_INVALIDATE_REGION);
    ASSERT_OK(code);
    std::memset(mapped, 9, 1);
    ASSERT_OK(cl.clEnqueueUnmapMemObject(rig.queue, buffer, mapped, 0, nullptr, nullptr));
    EXPECT_EQ(rig.read(buffer), (Bytes{1, 9, 3}));
}

}  // namespace
}  // namespace anycl::test
