// Blocking without holding up Python: other threads run, and Ctrl-C interrupts.
#pragma once

#include "objects.hpp"

namespace anycl::python {

/// Releases the GIL for its lifetime. Unlike nanobind's guard, it lets a daemon thread outlive the
/// interpreter: taking the GIL back then would abort the process, so the thread sleeps instead.
class WithoutGil {
public:
    WithoutGil() : was_running_(Py_IsInitialized() != 0), state_(PyEval_SaveThread()) {}
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil();

private:
    bool was_running_;
    PyThreadState* state_;
};

/// `work` must not touch Python objects.
template <typename Work>
auto without_gil(const Work& work) {
    const WithoutGil released;
    return work();
}

/// Both throw what a signal handler raises, such as KeyboardInterrupt. The commands then go on.
void wait_for_events(const std::vector<Event>& events);
void finish(const Queue& queue);

/// These keep `object` alive for as long as the driver may use its memory.
void keep_until_complete(const Event& event, nb::object object);
void keep_until_destroyed(const Memory& memory, nb::object object);
/// Drops the objects that the driver is done with. Its threads cannot, as they never take the GIL.
void drop_kept();

/// Once the event reaches `status`, next_callback() gives the pair of `callback` and the status.
void post_on_status(const Event& event, cl_int status, nb::object callback);
/// Blocks until a callback is due, and returns it with its status.
nb::tuple next_callback();

}  // namespace anycl::python
