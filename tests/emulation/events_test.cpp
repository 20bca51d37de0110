// Markers, barriers, migration, the events of emulated commands, and callbacks.
#include <future>

#include "emulation/rig.hpp"

namespace anycl::test {
namespace {

/// Enqueues a command on memory of its own, so that only `after` and barriers hold it back.
cl_event write_something(Rig& rig, cl_event after = nullptr) {
    static const int value = 1;
    cl_event event = nullptr;
    EXPECT_OK(cl.clEnqueueWriteBuffer(rig.queue, rig.buffer(Bytes(4)), CL_FALSE, 0, 4, &value,
                                      after ? 1 : 0, after ? &after : nullptr, &event));
    EXPECT_OK(cl.clFlush(rig.queue));
    return rig.keep(event);
}

cl_int wait(cl_event event) { return cl.clWaitForEvents(1, &event); }

cl_ulong time_of(cl_event event, cl_profiling_info name) {
    return ask<cl_ulong>(cl.clGetEventProfilingInfo, event, name);
}

class Ordering : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(On, Ordering,
                         testing::Values("1.0", "1.1", "patchy", "modern", "pocl", "rusticl"),
                         driver_label);

TEST_P(Ordering, CommandsWaitAndReportTheirType) {
    Rig rig(GetParam());
    cl_mem buffer = rig.buffer(Bytes(4));
    for (const cl_uint count : {0, 1}) {
        cl_event earlier = write_something(rig);
        const cl_event* list = count ? &earlier : nullptr;
        cl_event marker = nullptr;
        cl_event barrier = nullptr;
        ASSERT_OK(cl.clEnqueueMarkerWithWaitList(rig.queue, count, list, nullptr));
        ASSERT_OK(cl.clEnqueueBarrierWithWaitList(rig.queue, count, list, nullptr));
        ASSERT_OK(cl.clEnqueueMarkerWithWaitList(rig.queue, count, list, &marker));
        ASSERT_OK(cl.clEnqueueBarrierWithWaitList(rig.queue, count, list, &barrier));
        ASSERT_OK(wait(rig.keep(marker)));
        EXPECT_EQ(status(earlier), CL_COMPLETE);
        EXPECT_EQ(command_type(marker), CL_COMMAND_MARKER);
        EXPECT_EQ(command_type(rig.keep(barrier)), CL_COMMAND_BARRIER);
        if (rig.support("clEnqueueMigrateMemObjects") == Kind::native) continue;
        cl_event migration = nullptr;
        ASSERT_OK(cl.clEnqueueMigrateMemObjects(rig.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST,
                                                count, list, &migration));
        EXPECT_EQ(command_type(rig.keep(migration)), CL_COMMAND_MIGRATE_MEM_OBJECTS);
    }
}

TEST_P(Ordering, TheOldCallsWork) {
    Rig rig(GetParam());
    cl_event earlier = write_something(rig);
    cl_event marker = nullptr;
    EXPECT_OK(cl.clEnqueueWaitForEvents(rig.queue, 1, &earlier));
    EXPECT_OK(cl.clEnqueueBarrier(rig.queue));
    ASSERT_OK(cl.clEnqueueMarker(rig.queue, &marker));
    ASSERT_OK(wait(rig.keep(marker)));
    EXPECT_EQ(status(earlier), CL_COMPLETE);
    EXPECT_EQ(command_type(marker), CL_COMMAND_MARKER);
}

TEST(WaitLists, AreCheckedBeforeAnyWork) {
    Rig rig("1.1");
    Rig stranger("1.1");
    cl_event own = write_something(rig);
    cl_event foreign = write_something(stranger);
    cl_event null = nullptr;
    for (const auto enqueue : {cl.clEnqueueMarkerWithWaitList, cl.clEnqueueBarrierWithWaitList}) {
        EXPECT_EQ(enqueue(rig.queue, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
        EXPECT_EQ(enqueue(rig.queue, 0, &own, nullptr), CL_INVALID_EVENT_WAIT_LIST);
        EXPECT_EQ(enqueue(rig.queue, 1, &null, nullptr), CL_INVALID_EVENT_WAIT_LIST);
        EXPECT_EQ(enqueue(rig.queue, 1, &foreign, nullptr), CL_INVALID_CONTEXT);
    }
    Rig modern("modern");
    EXPECT_EQ(cl.clEnqueueWaitForEvents(modern.queue, 0, nullptr), CL_INVALID_VALUE);
    EXPECT_EQ(cl.clEnqueueWaitForEvents(modern.queue, 1, nullptr), CL_INVALID_VALUE);
    EXPECT_EQ(cl.clEnqueueWaitForEvents(modern.queue, 1, &null), CL_INVALID_EVENT);
    EXPECT_EQ(cl.clEnqueueWaitForEvents(modern.queue, 1, &foreign), CL_INVALID_CONTEXT);
    EXPECT_EQ(cl.clEnqueueMarker(modern.queue, nullptr), CL_INVALID_VALUE);
}

TEST(Migration, ChecksItsArguments) {
    Rig rig("1.1");
    Rig stranger("1.1");
    const auto migrate = [&](std::vector<cl_mem> objects, cl_mem_migration_flags flags) {
        return cl.clEnqueueMigrateMemObjects(rig.queue, static_cast<cl_uint>(objects.size()),
                                             objects.data(), flags, 0, nullptr, nullptr);
    };
    cl_mem own = rig.buffer(Bytes(4));
    EXPECT_EQ(migrate({}, 0), CL_INVALID_VALUE);
    EXPECT_EQ(migrate({own}, 4), CL_INVALID_VALUE);
    EXPECT_EQ(migrate({own, nullptr}, 0), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(migrate({own, stranger.buffer(Bytes(4))}, 0), CL_INVALID_CONTEXT);
}

TEST(OutOfOrder, AMarkerHoldsNothingBack) {
    Rig rig("1.1", true);
    cl_event gate = rig.user_event();
    cl_event marker = nullptr;
    ASSERT_OK(cl.clEnqueueMarkerWithWaitList(rig.queue, 1, &gate, &marker));
    EXPECT_OK(wait(write_something(rig)));
    EXPECT_GT(status(rig.keep(marker)), CL_COMPLETE);
    ASSERT_OK(cl.clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_OK(wait(marker));
}

TEST(OutOfOrder, ABarrierHoldsLaterCommandsBack) {
    for (const char* driver : {"1.1", "patchy", "modern", "pocl"}) {
        for (int form = 0; form < 3; ++form) {
            Rig rig(driver, true);
            cl_event gate = rig.user_event();
            cl_event earlier = write_something(rig, gate);
            ASSERT_OK(form == 2 ? cl.clEnqueueWaitForEvents(rig.queue, 1, &earlier)
                                : cl.clEnqueueBarrierWithWaitList(
                                      rig.queue, form, form ? &earlier : nullptr, nullptr));
            cl_event later = write_something(rig);
            EXPECT_GT(status(later), CL_RUNNING) << driver << ' ' << form;
            ASSERT_OK(cl.clSetUserEventStatus(gate, CL_COMPLETE));
            ASSERT_OK(wait(later));
            EXPECT_EQ(status(earlier), CL_COMPLETE) << driver << ' ' << form;
        }
    }
}

/// Enqueues a fill whose emulation takes several steps.
cl_event fill(const Rig& rig, cl_mem large_buffer, cl_event after = nullptr) {
    const char pattern = 1;
    cl_event event = nullptr;
    EXPECT_OK(cl.clEnqueueFillBuffer(rig.queue, large_buffer, &pattern, 1, 0, 1 << 18,
                                     after ? 1 : 0, after ? &after : nullptr, &event));
    return event;
}

TEST(Labels, LastAsLongAsTheEventAndNoLonger) {
    Rig rig("1.0");
    cl_mem buffer = rig.buffer(Bytes(1 << 18));
    for (int round = 0; round < 50; ++round) {
        cl_event event = fill(rig, buffer);
        ASSERT_OK(cl.clRetainEvent(event));
        ASSERT_OK(cl.clReleaseEvent(event));
        ASSERT_OK(cl.clFinish(rig.queue));
        ASSERT_EQ(command_type(event), CL_COMMAND_FILL_BUFFER);
        ASSERT_OK(cl.clReleaseEvent(event));
        // These events tend to get the addresses of the earlier steps' events.
        for (int i = 0; i < 3; ++i)
            ASSERT_EQ(command_type(write_something(rig)), CL_COMMAND_WRITE_BUFFER);
    }
}

TEST(Labels, TimeTheWholeCommand) {
    Rig rig("1.1");
    cl_event event = rig.keep(fill(rig, rig.buffer(Bytes(1 << 18))));
    ASSERT_OK(wait(event));
    const auto last_step = [&](cl_profiling_info name) {
        return ask<cl_ulong>(rig.route().native.clGetEventProfilingInfo, event, name);
    };
    EXPECT_LE(time_of(event, CL_PROFILING_COMMAND_QUEUED),
              time_of(event, CL_PROFILING_COMMAND_START));
    EXPECT_LT(time_of(event, CL_PROFILING_COMMAND_START), last_step(CL_PROFILING_COMMAND_START));
    EXPECT_EQ(time_of(event, CL_PROFILING_COMMAND_END), last_step(CL_PROFILING_COMMAND_END));
}

/// Setting a promise twice throws, so a callback that fires twice ends the test.
struct Report {
    using Seen = std::pair<cl_int, cl_command_type>;

    cl_int expect(cl_event event, cl_int awaited) {
        return cl.clSetEventCallback(
            event, awaited,
            [](cl_event fired, cl_int reached, void* self) {
                const auto kept = *static_cast<std::shared_ptr<std::promise<Seen>>*>(self);
                kept->set_value({reached, command_type(fired)});
            },
            &promise);
    }

    std::shared_ptr<std::promise<Seen>> promise = std::make_shared<std::promise<Seen>>();
    std::future<Seen> seen = promise->get_future();
};

TEST(Callbacks, FireForEachStatusOfAReleasedEvent) {
    Rig rig("1.0");
    cl_event event = fill(rig, rig.buffer(Bytes(1 << 18)));
    std::array<Report, 3> reports;
    for (const cl_int awaited : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED})
        ASSERT_OK(reports[awaited].expect(event, awaited));
    EXPECT_EQ(Report().expect(event, CL_QUEUED), CL_INVALID_VALUE);
    EXPECT_EQ(cl.clSetEventCallback(event, CL_COMPLETE, nullptr, nullptr), CL_INVALID_VALUE);
    ASSERT_OK(cl.clReleaseEvent(event));
    for (const cl_int awaited : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED}) {
        EXPECT_EQ(reports[awaited].seen.get(), Report::Seen(awaited, CL_COMMAND_FILL_BUFFER));
    }
}

TEST(Callbacks, DoNotWaitForEachOtherAndReportErrors) {
    Rig rig("patchy");
    cl_event slow = rig.user_event();
    Report failed;
    Report quick;
    ASSERT_OK(failed.expect(slow, CL_COMPLETE));
    ASSERT_OK(quick.expect(write_something(rig), CL_COMPLETE));
    EXPECT_EQ(quick.seen.get().first, CL_COMPLETE);
    EXPECT_EQ(failed.seen.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
    ASSERT_OK(cl.clSetUserEventStatus(slow, -77));
    EXPECT_EQ(failed.seen.get().first, -77);
}

TEST(Callbacks, OfTheDriverSeeTheLabelOfAReleasedEvent) {
    Rig rig("1.1");
    cl_event gate = rig.user_event();
    cl_event event = fill(rig, rig.buffer(Bytes(1 << 18)), gate);
    Report report;
    ASSERT_OK(report.expect(event, CL_COMPLETE));
    ASSERT_OK(cl.clReleaseEvent(event));
    ASSERT_OK(cl.clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_OK(cl.clFinish(rig.queue));
    EXPECT_EQ(report.seen.get(), Report::Seen(CL_COMPLETE, CL_COMMAND_FILL_BUFFER));
}

}  // namespace
}  // namespace anycl::test
