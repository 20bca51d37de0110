// Carries Python objects from the driver's callbacks to a thread that holds the GIL.
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "runtime/call.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

struct Letter {
    /// Owns one reference.
    PyObject* object = nullptr;
    cl_int status = CL_COMPLETE;
};

class Mailbox {
public:
    void post(Letter letter) {
        const std::scoped_lock lock(mutex_);
        letters_.push_back(letter);
        has_letters_ = true;
        arrived_.notify_one();
    }

    Letter take() {
        std::unique_lock lock(mutex_);
        arrived_.wait(lock, [this] { return !letters_.empty(); });
        const Letter letter = letters_.front();
        letters_.pop_front();
        has_letters_ = !letters_.empty();
        return letter;
    }

    bool has_letters() const { return has_letters_; }

private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<Letter> letters_;
    std::atomic<bool> has_letters_ = false;
};

// Never destroyed, since a driver may call back while the process exits.
Mailbox& unneeded() {
    static auto* mailbox = new Mailbox;
    return *mailbox;
}

Mailbox& callbacks() {
    static auto* mailbox = new Mailbox;
    return *mailbox;
}

void post_when(const Event& event, cl_int status, Mailbox& mailbox, nb::object object) {
    event.on_status(
        status, [&mailbox, raw = object.ptr()](cl_int reached) { mailbox.post({raw, reached}); });
    object.release();
}

void CL_CALLBACK on_destruction(cl_mem, void* object) {
    unneeded().post({static_cast<PyObject*>(object)});
}

}  // namespace

void keep_until_complete(const Event& event, nb::object object) {
    drop_kept();
    // If the driver cannot call back, a leak is the only safe thing.
    runtime::if_known([&, leaked = object.release()] {
        post_when(event, CL_COMPLETE, unneeded(), nb::borrow(leaked));
        return leaked.dec_ref();
    });
}

void keep_until_destroyed(const Memory& memory, nb::object object) {
    drop_kept();
    // The same holds here, so the code is dropped.
    ANYCL_CALL(clSetMemObjectDestructorCallback)
        .attempt(memory.raw(), on_destruction, object.release().ptr());
}

void drop_kept() {
    // The GIL keeps other takers away between the look and the taking.
    while (!dispatch::is_forked_after_startup() && unneeded().has_letters()) {
        Py_DECREF(unneeded().take().object);
    }
}

void post_on_status(const Event& event, cl_int status, nb::object callback) {
    post_when(event, status, callbacks(), std::move(callback));
}

nb::tuple next_callback() {
    const Letter letter = without_gil([] { return callbacks().take(); });
    return nb::make_tuple(nb::steal(letter.object), letter.status);
}

}  // namespace anycl::python
