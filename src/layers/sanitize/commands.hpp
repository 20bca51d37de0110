// Forwards the calls that enqueue commands or tell the host of their end, and runs the checks
// that depend on their order.
#pragma once

#include "layers/sanitize/launches.hpp"
#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

class Commands {
public:
    Commands(State& state, Launches& launches) : state_(state), launches_(launches) {}

    void enqueue(Call& call, PlaceId place);
    /// Forwards clFinish or clWaitForEvents.
    void wait(Call& call);
    /// Forwards a query from which the program may learn that a command has ended.
    void query_event(Call& call);
    void set_user_event(Call& call);
    /// Forwards clSetCommandQueueProperty.
    void change_queue(Call& call);

private:
    /// What a command waits for.
    struct Prerequisites {
        Steps steps;
        std::vector<std::shared_ptr<Launch>> launches;
    };

    Prerequisites prerequisites_of(const Call& call) const;
    void prepare_host_watch(const Call& call);
    void watch_host_memory(const Call& call, const Transfer& transfer, const Command& command,
                           const std::shared_ptr<Step>& step);
    void add_event(const Call& call, const Command& command, const std::shared_ptr<Queue>& queue,
                   std::shared_ptr<Step> step, const std::shared_ptr<Launch>& launch);

    State& state_;
    Launches& launches_;
};

}  // namespace anycl::layers::sanitize
