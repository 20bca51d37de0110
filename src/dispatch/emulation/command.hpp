// An emulated command, which the program sees as one and the driver runs as a chain of steps.
#pragma once

#include <span>

#include "dispatch/emulation/call.hpp"

namespace anycl::dispatch::emulation {

/// The first step waits for the program's wait list, and each further step for the one before. So
/// the order holds in an out-of-order queue too, and a failure reaches the last step.
class Command {
public:
    /// Checks the queue and the wait list.
    Command(const Route& route, cl_command_queue queue, cl_uint wait_count, const cl_event* waits);

    const api::Table& calls() const { return calls_; }
    cl_command_queue queue() const { return queue_; }
    bool is_out_of_order() const;

    /// Returns the type of `memory`, and checks that it belongs to the queue's context.
    cl_mem_object_type type_of(cl_mem memory) const;
    /// Returns the size of `buffer`, and checks that it is a buffer of the queue's context.
    std::size_t size_of_buffer(cl_mem buffer) const;

    /// Returns a staging buffer that holds a copy of `bytes`. Steps that use it keep it alive.
    Owned<cl_mem> stage(std::span<unsigned char> bytes) const;

    /// Calls `enqueue(queue, arguments..., wait count, wait list, event)`.
    template <typename Enqueue, typename... Arguments>
    void step(Enqueue enqueue, Arguments... arguments) {
        cl_event event = nullptr;
        cl_event previous = last();
        check(enqueue(queue_, arguments..., previous ? 1 : wait_count_,
                      previous ? &previous : waits_, &event));
        (first_ ? last_ : first_).reset(event);
    }

    /// Enqueues a step that only waits. Unlike a marker or barrier, it orders nothing else.
    void no_op_step();

    /// Returns the event of the newest step, or null if there is no step yet.
    cl_event last() const { return last_ ? last_.get() : first_.get(); }

    /// Blocks until the steps so far have ended, and returns the status of that wait.
    cl_int wait() const;

    /// Gives the program an event that stands for all steps, if it wants one.
    cl_int finish(cl_command_type type, cl_event* event);

private:
    const api::Table& calls_;
    cl_command_queue queue_;
    cl_context context_;
    cl_uint wait_count_;
    const cl_event* waits_;
    Owned<cl_event> first_;
    /// This is null while there is only one step.
    Owned<cl_event> last_;
};

}  // namespace anycl::dispatch::emulation
