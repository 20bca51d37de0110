// The layer behind `anycl trace` and anycl.profile(). It times calls and commands, and leaves all
// sums and judgements to whoever receives its messages.
//
// A driver may call the program back while it holds a lock, so no code of the layers calls a
// driver while it holds one of its own.
#pragma once

#include <atomic>

#include "layers/call.hpp"
#include "layers/messages.hpp"
#include "layers/trace/command_timer.hpp"
#include "layers/trace/fingerprints.hpp"
#include "layers/trace/memory_meter.hpp"
#include "layers/trace/profiled_queues.hpp"

namespace anycl::layers::trace {

class Tracer : public Layer {
public:
    explicit Tracer(Sink& sink, bool logs_calls = false)
        : sink_(sink), logs_calls_(logs_calls), timer_(sink), memory_(sink) {}

    void intercept(Call& call) override;

    /// While it is paused, the layer only hides the profiling that it has turned on.
    void pause();
    void resume() { is_paused_ = false; }
    /// Reports the commands that have ended, or that end within `patience`. Returns whether that
    /// was all.
    bool collect(std::chrono::nanoseconds patience = {}) { return timer_.collect(patience); }

private:
    void trace_command(Call& call, message::Called called);
    void trace_poll(Call& call, message::Called called, bool is_repeat);
    void end_polling();
    void trace_other(Call& call, message::Called called);
    void look_up(Call& call);

    Sink& sink_;
    bool logs_calls_;
    std::atomic<bool> is_paused_{false};
    ProfiledQueues queues_;
    CommandTimer timer_;
    Fingerprints fingerprints_;
    MemoryMeter memory_;
};

}  // namespace anycl::layers::trace
