// Follows each launch until it has ended, and reports what it did to its guard zones or its queue.
#pragma once

#include <atomic>
#include <deque>

#include "layers/sanitize/oclgrind_log.hpp"
#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

struct Launch {
    struct Checked {
        /// An argument, and its part of the buffer.
        struct Part {
            std::size_t argument = 0;
            Extent extent;
        };

        /// Of several sub-buffers, those nearest to the zones get the blame.
        Part first;
        Part last;
        GuardedBuffer buffer;
        std::shared_ptr<const Allocation> allocation;
    };

    Launch() = default;
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    /// This calls the driver, so the last reference must not go under the lock.
    ~Launch();

    Command command;
    std::shared_ptr<Queue> queue;
    message::Launched announcement;
    std::shared_ptr<const Step> step;

    std::shared_ptr<GuardZones> guard_zones;
    std::vector<Checked> checked;
    /// There is one for every seven buffers, and at least one if the launch is checked at all.
    std::vector<std::uint32_t> receipts;
    /// This completes after the kernel and its check.
    cl_event done = nullptr;
};

class Launches {
public:
    /// Which launches to wait for. Any others that have ended are collected too.
    enum class Wait { none, observed, oldest, all };

    Launches(State& state, OclgrindLog* exact_log);

    /// Forwards a call that launches `kernel`, and enqueues the check after it.
    std::shared_ptr<Launch> forward(Call& call, const Kernel& kernel, const Command& command,
                                    const std::shared_ptr<Queue>& queue, bool is_held);
    /// Takes a launch that was enqueued and has got its step.
    void follow(std::shared_ptr<Launch> launch);
    void collect(Wait wait);

private:
    std::shared_ptr<Launch> prepare(const Kernel& kernel, const Command& command,
                                    const std::shared_ptr<Queue>& queue);
    static void enqueue_checks(Launch& launch, cl_command_queue queue);
    void conclude(const Launch& launch, cl_int status);
    void report_overruns(const Launch& launch);
    void report_death(const Launch& launch, cl_int error);

    State& state_;
    OclgrindLog* exact_log_;
    /// The place of the last launch, if that failed.
    std::atomic<PlaceId> last_failure_{0};
    std::uint32_t last_ticket_ = 0;
    std::vector<std::uint32_t> free_receipts_;
    /// In the order of their calls. A thread takes a launch out before it concludes it.
    std::deque<std::shared_ptr<Launch>> pending_;
};

}  // namespace anycl::layers::sanitize
