// A driver that runs kernels in this process also compiles them there, on its own threads and
// after the launch has returned. exit() would destroy its compiler under them, so a program that
// ends with such work unfinished first waits for it.
#pragma once

#include <anycl/queue.hpp>

namespace anycl::runtime {

/// Must be called at each launch. It keeps a reference to a CPU's queue while anybody else has one.
void note_launch(const Queue& queue);

/// Has an exit from the main thread wait for such queues, and for the background thread. Returns
/// false while the main thread has neither loaded the library nor called this.
bool wait_for_unfinished_work_at_exit();

/// While one of these lives, a thread is inside a driver's compiler, and an exit waits for it.
class BuildInProgress {
public:
    BuildInProgress();
    BuildInProgress(const BuildInProgress&) = delete;
    BuildInProgress& operator=(const BuildInProgress&) = delete;
    ~BuildInProgress();
};

/// Must be called after releasing a reference to any queue.
void note_queue_release() noexcept;

/// Shortens the wait at exit. A user who has interrupted one wait will not want another.
void shorten_exit_wait();

/// Returns whether `queue` is the only reference, beside the one that note_launch() keeps.
bool is_last_reference(const Queue& queue);

}  // namespace anycl::runtime
