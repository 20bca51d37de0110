// What the parts of the sanitizer share.
#pragma once

#include <mutex>

#include "layers/sanitize/host_watch.hpp"
#include "layers/sanitize/objects.hpp"
#include "layers/sanitize/places.hpp"
#include "layers/sanitize/reporter.hpp"

namespace anycl::layers::sanitize {

struct State {
    explicit State(Sink& sink)
        : reporter(sink), places(sink), registry(sink), host_watch(reporter) {}

    /// These two have locks of their own.
    Reporter reporter;
    Places places;

    /// This guards the other members. No driver is called under it, since a driver may hold a lock
    /// of its own while it calls the program back.
    std::mutex mutex;
    Registry registry;
    Ordering ordering;
    HostWatch host_watch;
    std::shared_ptr<Allocation> host_memory =
        std::make_shared<Allocation>(Allocation{"host memory"});
    /// This turns false once calls may have passed the layer by. Checks that need the whole
    /// history then stay quiet.
    bool sees_all = true;
    /// The program has set a user event to an error, which ends commands without a fault.
    bool has_cancelled = false;

    template <typename Record, typename Handle>
    std::shared_ptr<Record> find(Handle handle) {
        const std::scoped_lock lock(mutex);
        return registry.find<Record>(handle);
    }

    /// `cause` completes a sentence that starts with "the program has". The lock must be held.
    void lose_sight(const std::string& cause) {
        if (std::exchange(sees_all, false)) reporter.send(message::SightLost{cause});
    }

    /// The host has learnt that these commands have ended. The lock must be held.
    void observe(const VectorClock& clock) {
        ordering.observe(clock);
        if (sees_all) host_watch.check_observed(ordering);
    }
};

/// Whether this thread is inside one of the program's event callbacks, where nothing may block.
inline thread_local bool is_in_callback = false;

}  // namespace anycl::layers::sanitize
