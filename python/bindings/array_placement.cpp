#include "array_placement.hpp"

#include "array/binding_hooks.hpp"
#include "array/device/submit.hpp"
#include "bindings.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

/// A reference that any thread may drop. It keeps `companion` alive too.
std::shared_ptr<void> shared_reference(nb::handle object, nb::handle companion = {}) {
    return {object.inc_ref().ptr(), [companion = companion.inc_ref()](void* kept) {
                const nb::gil_scoped_acquire held;
                companion.dec_ref();
                Py_DECREF(static_cast<PyObject*>(kept));
            }};
}

void connect_engine() {
    engine::host.run_slow = [](const std::function<void()>& work) { without_gil(work); };
    engine::host.may_cache = [] {
        return !nb::cast<bool>(
            nb::module_::import_("anycl._programs").attr("_is_on")("PYOPENCL_NO_CACHE"));
    };
    engine::host.wait = wait_for_events;
    engine::host.warn_of_downcast = [](const std::string& message) {
        nb::module_::import_("anycl.array._host").attr("warn_of_downcast")(to_str(message));
    };
}

}  // namespace

Home PythonPlace::make(nb::handle owner, nb::handle allocator) {
    if (const auto* context = peek<Object<Context>>(owner))
        return Home(std::make_shared<PythonPlace>(engine::Commons::of(context->handle), nullptr,
                                                  owner, allocator));
    auto stream = engine::Stream::of(borrow_queue(owner));
    return Home(std::make_shared<PythonPlace>(stream->site().commons, stream, owner, allocator));
}

PythonPlace::PythonPlace(std::shared_ptr<engine::Commons> commons,
                         std::shared_ptr<const engine::Stream> stream, nb::handle owner,
                         nb::handle allocator)
    : Place(std::move(commons), std::move(stream)),
      owner_(nb::borrow(owner)),
      allocator_(nb::borrow(allocator)) {}

PythonPlace::~PythonPlace() {
    const nb::gil_scoped_acquire held;
    owner_.reset();
    allocator_.reset();
}

std::shared_ptr<engine::Storage> PythonPlace::allocate(std::int64_t size) const {
    if (allocator_.is_none() || size == 0) return Place::allocate(size);
    const nb::object data = allocator_(size);
    // reikna's temporary arrays get 0 from their allocator, and their memory later.
    if (PyLong_Check(data.ptr())) return Place::allocate(size);
    auto storage = adopt(data);
    if (storage->size() < size)
        throw nb::value_error("the allocator gave fewer bytes than it was asked for");
    if (storage->svm())
        nb::module_::import_("anycl.array._host").attr("check_svm_queue")(data, queue());
    return storage;
}

std::shared_ptr<engine::Storage> PythonPlace::adopt(nb::handle data) const {
    engine::Block block;
    nb::object allocation;
    if (const auto* svm = peek<SvmPointer>(data)) {
        if (svm->is_released) throw nb::value_error("the shared virtual memory was released");
        // Like a buffer, it must survive a release() for as long as arrays use it.
        allocation = nb::getattr(data, "_allocation", nb::none());
        block.svm = at<void*>(svm->address);
        block.size = static_cast<std::int64_t>(svm->size);
    } else if (!data.is_none()) {
        block.buffer = convert<Buffer>(data);
        block.size = static_cast<std::int64_t>(block.buffer.size());
        if (block.buffer.info<CL_MEM_CONTEXT>() != commons()->context.raw())
            throw nb::value_error("the buffer and the queue belong to different contexts");
    }
    return std::make_shared<engine::Storage>(commons(), std::move(block),
                                             shared_reference(data, allocation));
}

nb::object base_data_of(const Array& array) {
    engine::Storage& storage = *array.storage();
    if (!storage.owner()) {
        if (storage.size() == 0) return nb::none();
        static nb::handle type;
        if (!type) type = from_package("anycl._memory", "Buffer");
        storage.set_owner(shared_reference(instantiate(type, Object<Memory>{array.buffer()})));
    }
    return nb::borrow(static_cast<PyObject*>(storage.owner().get()));
}

template <>
Home convert<Home>(nb::handle object) {
    if (const auto* native = peek<HomeObject>(object)) return native->home;
    if (const auto* native = peek<ArrayObject>(object)) return native->array.home();
    return PythonPlace::make(object, nb::none());
}

void bind_array_homes(nb::module_& module) {
    connect_engine();
    nb::class_<HomeObject>(module, "Home")
        .def(
            "__init__",
            [](HomeObject* self, nb::handle owner, nb::handle allocator) {
                new (self) HomeObject{PythonPlace::make(owner, allocator)};
            },
            nb::arg().none(), nb::arg().none());
    // The engine keeps the barrier's event, as PoCL aborts if a command fails after its release.
    module.def("hold_back", [](const Home& home, const List<Event>& events) {
        engine::submit(engine::stream_of(home), {}, events,
                       [&](WaitList after) { return home.queue().barrier(after); });
    });
    module.def("has_float64", [](const Home& home) {
        return !home.place().has_stream() || engine::stream_of(home).traits().has_float64;
    });
    module.def("pooled_bytes", [](const Home& home) {
        const auto lock = home.place().commons()->lock();
        return home.place().commons()->pool.held_bytes();
    });
    module.def("free_pooled", [](const Home& home) {
        const auto lock = home.place().commons()->lock();
        home.place().commons()->pool.free_held();
    });
}

}  // namespace anycl::python
