// Carries Python objects from the driver's callbacks to a thread that holds the GIL.
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "runtime/call.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

struct Entry {
    /// The entry owns one reference to the object.
    PyObject* object = nullptr;
    cl_int status = CL_COMPLETE;
};

class ObjectQueue {
public:
    void push(Entry entry) {
        const std::scoped_lock lock(mutex_);
        entries_.push_back(entry);
        has_entries_ = true;
        arrived_.notify_one();
    }

    Entry pop() {
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [this] { return !entries_.empty(); });
        const Entry entry = entries_.front();
        entries_.pop_front();
        has_entries_ = !entries_.empty();
        return entry;
    }

    bool has_entries() const { return has_entries_; }

private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Entry> entries_;
    std::atomic<bool> has_entries_ = false;
};

// The queues are never destroyed, since a driver may call back while the process exits.
ObjectQueue& pending_releases() {
    static auto* queue = new ObjectQueue;
    return *queue;
}

ObjectQueue& pending_callbacks() {
    static auto* queue = new ObjectQueue;
    return *queue;
}

void push_on_status(const Event& event, cl_int status, ObjectQueue& queue, nb::object object) {
    event.on_status(status,
                    [&queue, raw = object.ptr()](cl_int reached) { queue.push({raw, reached}); });
    object.release();
}

void CL_CALLBACK on_destruction(cl_mem, void* object) {
    pending_releases().push({static_cast<PyObject*>(object)});
}

}  // namespace

void keep_until_complete(const Event& event, nb::object object) {
    drop_kept();
    // If the driver cannot call back, a leak is the only safe thing.
    runtime::if_known([&, leaked = object.release()] {
        push_on_status(event, CL_COMPLETE, pending_releases(), nb::borrow(leaked));
        return leaked.dec_ref();
    });
}

void keep_until_destroyed(const Memory& memory, nb::object object) {
    drop_kept();
    // If this fails, the object leaks for the same reason, so the status is ignored.
    ANYCL_CALL(clSetMemObjectDestructorCallback)
        .attempt(memory.raw(), on_destruction, object.release().ptr());
}

void drop_kept() {
    // The GIL keeps other threads from popping between the test and the pop.
    while (!dispatch::is_forked_after_startup() && pending_releases().has_entries()) {
        Py_DECREF(pending_releases().pop().object);
    }
}

void post_on_status(const Event& event, cl_int status, nb::object callback) {
    push_on_status(event, status, pending_callbacks(), std::move(callback));
}

nb::tuple next_callback() {
    const Entry entry = without_gil([] { return pending_callbacks().pop(); });
    return nb::make_tuple(nb::steal(entry.object), entry.status);
}

}  // namespace anycl::python
