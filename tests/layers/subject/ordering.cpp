// Sound programs: one kernel's result feeds another, ordered in each way that OpenCL offers.
#include <atomic>
#include <thread>

#include "rig.hpp"

namespace subject {
namespace {

struct Handover {
    Handover(Rig& rig, cl_command_queue from, cl_command_queue to)
        : first(from),
          second(to),
          shared(rig.unwritten_buffer()),
          result(rig.unwritten_buffer()),
          producer(rig.kernel("set", shared, 1)),
          consumer(rig.kernel("increment", shared, result)),
          produced(rig.event()),
          consumed(rig.event()) {}
    explicit Handover(Rig& rig) : Handover(rig, rig.queue(), rig.queue()) {}

    cl_event produce(const std::vector<cl_event>& after = {}) const {
        launch(first, producer, {after, produced});
        check(clFlush(first));
        return *produced;
    }
    void consume(const std::vector<cl_event>& after = {}) const {
        launch(second, consumer, {after, consumed});
    }
    void verify() const { expect_all(download(second, result, {{*consumed}}), 2); }

    cl_command_queue first, second;
    cl_mem shared, result;
    cl_kernel producer, consumer;
    cl_event *produced, *consumed;
};

/// `wait` runs between the two launches, and alone orders them.
template <void (*wait)(Rig&, const Handover&)>
void between_queues(Rig& rig) {
    const Handover handover(rig);
    handover.produce();
    wait(rig, handover);
    handover.consume();
    handover.verify();
}

template <void (*wait)(Rig&, const Handover&)>
void within_out_of_order_queue(Rig& rig) {
    auto* queue = rig.out_of_order_queue();
    const Handover handover(rig, queue, queue);
    handover.produce();
    wait(rig, handover);
    handover.consume();
    handover.verify();
}

void finish_queue(Rig&, const Handover& work) { finish(work.first); }

void wait_for_event(Rig&, const Handover& work) { check(clWaitForEvents(1, work.produced)); }

void read_another_buffer(Rig& rig, const Handover& work) { download(work.first, rig.buffer()); }

void map_another_buffer(Rig& rig, const Handover& work) {
    auto* other = rig.buffer();
    unmap(work.first, other, map(work.first, other, CL_MAP_READ));
}

void poll(Rig&, const Handover& work) {
    while (ask<cl_int>(clGetEventInfo, *work.produced, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
        std::this_thread::yield();
}

void barrier_for_event(Rig&, const Handover& work) {
    check(clEnqueueBarrierWithWaitList(work.second, 1, work.produced, nullptr));
}

void barrier_for_all(Rig&, const Handover& work) {
    check(clEnqueueBarrierWithWaitList(work.second, 0, nullptr, nullptr));
}

void marker_for_event(Rig&, const Handover& work) {
    check(clEnqueueMarkerWithWaitList(work.second, 1, work.produced, nullptr));
}

void wait_for_marker(Rig& rig, const Handover& work) {
    auto* marker = rig.event();
    check(clEnqueueMarkerWithWaitList(work.first, 0, nullptr, marker));
    check(clWaitForEvents(1, marker));
}

void through_third_queue(Rig& rig, const Handover& work) {
    auto* third = rig.queue();
    auto* relayed = rig.event();
    fill(third, rig.buffer(), 0, {{*work.produced}});
    fill(third, rig.buffer(), 0, {.done = relayed});
    check(clFlush(third));
    fill(work.second, rig.buffer(), 0, {{*relayed}});
}

void finish_in_another_thread(Rig&, const Handover& work) {
    std::thread([&work] { finish(work.first); }).join();
}

void by_wait_list(Rig& rig) {
    const Handover work(rig);
    work.consume({work.produce()});
    work.verify();
}

void by_callback(Rig& rig) {
    static std::atomic<bool> is_done;
    is_done = false;
    const Handover work(rig);
    // Oclgrind never calls back for an event that is complete already.
    auto* start = rig.user_event();
    launch(work.first, work.producer, {{start}, work.produced});
    const auto note = [](cl_event, cl_int, void*) CL_CALLBACK { is_done = true; };
    check(clSetEventCallback(*work.produced, CL_COMPLETE, note, nullptr));
    check(clSetUserEventStatus(start, CL_COMPLETE));
    check(clFlush(work.first));
    while (!is_done) std::this_thread::yield();
    work.consume();
    work.verify();
}

/// The consumer is enqueued first, so only what happens later shows that it runs last.
void by_user_event(Rig& rig) {
    const Handover work(rig);
    auto* gate = rig.user_event();
    work.consume({gate});
    work.produce();
    finish(work.first);
    check(clSetUserEventStatus(gate, CL_COMPLETE));
    work.verify();
}

void by_user_event_set_in_callback(Rig& rig) {
    require_driver_without("flush_blocks");
    const Handover work(rig);
    auto* start = rig.user_event();
    auto* gate = rig.user_event();
    const auto open = [](cl_event, cl_int, void* event) CL_CALLBACK {
        check(clSetUserEventStatus(static_cast<cl_event>(event), CL_COMPLETE));
    };
    launch(work.first, work.producer, {{start}, work.produced});
    check(clSetEventCallback(*work.produced, CL_COMPLETE, open, gate));
    work.consume({gate});
    check(clSetUserEventStatus(start, CL_COMPLETE));
    check(clFlush(work.first));
    work.verify();
}

/// Each thread has its own queue and result, and both read one input.
void two_threads(Rig& rig) {
    require_driver_without("crashes_on_threads");
    auto* input = rig.buffer(1);
    std::vector<std::thread> threads;
    for (int i = 0; i < 2; ++i) {
        auto* result = rig.unwritten_buffer();
        threads.emplace_back(
            [result, queue = rig.queue(), kernel = rig.kernel("increment", input, result)] {
                for (int round = 0; round < 50; ++round) {
                    fill(queue, result, 0);
                    launch(queue, kernel);
                    expect_all(download(queue, result), 2);
                }
            });
    }
    for (std::thread& thread : threads) thread.join();
}

}  // namespace

Scenarios ordering() {
    return {
        {"wait-list", by_wait_list},
        {"finish", between_queues<finish_queue>},
        {"wait-for-event", between_queues<wait_for_event>},
        {"blocking-read", between_queues<read_another_buffer>},
        {"blocking-map", between_queues<map_another_buffer>},
        {"polling", between_queues<poll>},
        {"barrier", between_queues<barrier_for_event>},
        {"marker", between_queues<marker_for_event>},
        {"wait-for-marker", between_queues<wait_for_marker>},
        {"third-queue", between_queues<through_third_queue>},
        {"callback", by_callback},
        {"finish-in-thread", between_queues<finish_in_another_thread>},
        {"out-of-order-barrier", within_out_of_order_queue<barrier_for_all>},
        {"out-of-order-barrier-list", within_out_of_order_queue<barrier_for_event>},
        {"out-of-order-marker", within_out_of_order_queue<wait_for_marker>},
        {"out-of-order-finish", within_out_of_order_queue<finish_queue>},
        {"user-event", by_user_event},
        {"user-event-in-callback", by_user_event_set_in_callback},
        {"two-threads", two_threads},
    };
}

}  // namespace subject
