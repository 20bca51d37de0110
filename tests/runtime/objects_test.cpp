#include <future>
#include <random>

#include "api/queries.hpp"
#include "mock/machine.hpp"
#include "runtime/fixture.hpp"
#include "runtime/query_result.hpp"

namespace anycl::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Objects = OnPocl;

TEST_F(Objects, CountTheirReferences) {
    const Buffer buffer(context, 4);
    const auto references = [&] { return buffer.info<CL_MEM_REFERENCE_COUNT>(); };
    {
        Buffer copy = buffer;
        const Buffer retained(buffer.raw(), Ownership::retain);
        EXPECT_EQ(references(), 3);
        const Buffer adopted(copy.detach(), Ownership::adopt);
        EXPECT_EQ(references(), 3);
        EXPECT_FALSE(copy);
        EXPECT_EQ(adopted, buffer);
    }
    EXPECT_EQ(references(), 1);
    EXPECT_ERROR(Queue().finish(), "CL_INVALID_COMMAND_QUEUE");
}

TEST_F(Objects, AnswerQueriesInTheirOwnTypes) {
    static_assert(std::is_same_v<decltype(device.info<CL_DEVICE_MAX_COMPUTE_UNITS>()), cl_uint>);
    EXPECT_TRUE(device.info<CL_DEVICE_AVAILABLE>());
    EXPECT_EQ(device.info<CL_DEVICE_MAX_WORK_ITEM_SIZES>().size(), 3);
    EXPECT_EQ(device.info<CL_DEVICE_OPENCL_C_ALL_VERSIONS>().at(0).name, "OpenCL C");
    EXPECT_EQ(queue.device(), device);
    EXPECT_THAT(device.platform().driver(), HasSubstr("libpocl"));
    EXPECT_THAT(platforms(), Contains(device.platform()));
    EXPECT_THAT(devices(), Contains(default_device()));
    EXPECT_ERROR(device.info<CL_DEVICE_WARP_SIZE_NV>(), "comes with cl_nv_device_attribute_query");
}

TEST_F(Objects, DevicesDivide) {
    const auto parts = device.partition_by_counts({1});
    ASSERT_EQ(parts.size(), 1);
    EXPECT_EQ(parts[0].info<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1);
    EXPECT_EQ(parts[0].info<CL_DEVICE_PARENT_DEVICE>(), device.raw());
    EXPECT_EQ(device.partition_equally(1).size(), device.info<CL_DEVICE_MAX_COMPUTE_UNITS>());
}

TEST_F(Objects, AContextStaysOnOnePlatform) {
    EXPECT_ERROR(Context({device, device_of("Clover")}), "cannot span the platforms");
    EXPECT_ERROR(Context(std::vector<Device>()), "at least one device");
}

TEST_F(Objects, EventsOrderCallBackAndProfile) {
    const Queue timed(context, CL_QUEUE_PROFILING_ENABLE);
    const Buffer buffer(context, std::vector{5});
    const UserEvent gate(context);
    std::array value{0};
    timed.barrier(gate);
    const Event read = timed.read(buffer, value, 0, {.blocking = false});
    const auto status = std::make_shared<std::promise<cl_int>>();
    read.on_complete([status](cl_int reached) { status->set_value(reached); });
    EXPECT_EQ(value[0], 0);

    gate.complete();
    EXPECT_EQ(status->get_future().get(), CL_COMPLETE);
    EXPECT_EQ(value[0], 5);
    EXPECT_EQ(read.duration().count(), read.profiling_info<CL_PROFILING_COMMAND_END>() -
                                           read.profiling_info<CL_PROFILING_COMMAND_START>());
    EXPECT_ERROR(queue.marker().duration(), "CL_QUEUE_PROFILING_ENABLE");
}

TEST(Events, NameTheCodeThatFailedThem) {
    const UserEvent gate{Context(device_of("Clover"))};
    gate.set_status(CL_OUT_OF_RESOURCES);
    EXPECT_ERROR(gate.wait(), "failed with CL_OUT_OF_RESOURCES");
}

TEST_F(Objects, ThrowInAForkedChildAndEndQuietly) {
    Buffer buffer(context, 4);
    Kernel kernel = build("kernel void k() {}");
    Svm svm(context, 4);
    Mapping mapping = queue.map(buffer);
    Machine().in_child([&] {
        EXPECT_ERROR(queue.finish(), "fork");
        EXPECT_ERROR(kernel(queue, 1), "fork before the first OpenCL call");
        EXPECT_ERROR(device.name(), "fork");
        EXPECT_ERROR(devices(), "fork");
        EXPECT_ERROR(default_device(), "fork");
        mapping = {};
        buffer = {};
        kernel = {};
        svm = {};
        queue = {};
        context = {};
    });
    EXPECT_EQ(buffer.size(), 4);
}

TEST(Errors, KeepADriversTextOffTheTerminal) {
    EXPECT_STREQ(Error("clX", CL_INVALID_VALUE, "a\x1b[2J\nb").what(),
                 "a\\x1b[2J (clX: CL_INVALID_VALUE)\nb");
}

TEST(Answers, OfAnyLengthAreDecodedOrRefused) {
    std::mt19937 random(2);
    for (const api::Query& query : api::queries(api::Subject::device)) {
        int decoded = 0;
        for (std::size_t size = 0; size <= 88; ++size) {
            // The bytes are on the heap and of the exact size, so that a sanitizer sees a read past
            // the end.
            std::vector<char> bytes(size);
            for (char& byte : bytes) byte = static_cast<char>(random() | 1);
            const auto value = runtime::decode_query_result(query.type, {bytes.data(), size});
            decoded += value.has_value();
            if (query.type == api::Type::text) {
                ASSERT_EQ(std::get<std::string>(*value).size(), size);
            } else if (query.type != api::Type::bytes && size % 4 != 0) {
                ASSERT_FALSE(value) << query.name;
            }
        }
        EXPECT_GT(decoded, 0) << query.name;
    }
}

}  // namespace
}  // namespace anycl::test
