#include "array_placement.hpp"

#include "array/binding_hooks.hpp"
#include "array/deferred/limits.hpp"
#include "array/device/submit.hpp"
#include "bindings.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

/// Returns a reference that any thread may drop. It keeps `companion` alive too.
std::shared_ptr<void> shared_reference(nb::handle object, nb::handle companion = {}) {
    return {object.inc_ref().ptr(), [companion = companion.inc_ref()](void* kept) {
                const nb::gil_scoped_acquire held;
                companion.dec_ref();
                Py_DECREF(static_cast<PyObject*>(kept));
            }};
}

void connect_engine() {
    engine::binding_hooks.run_slow = [](const std::function<void()>& work) {
        PyGILState_Check() ? without_gil(work) : work();
    };
    engine::binding_hooks.keeps_temporaries = false;
    engine::binding_hooks.has_stopped_threads = [] { return Py_IsInitialized() == 0; };
    engine::binding_hooks.may_cache = may_cache;
    engine::binding_hooks.wait = wait_for_events;
    engine::binding_hooks.warn_of_demotion = [](const std::string& message) {
        hooks.warn_of_downcast(to_str(message));
    };
}

}  // namespace

Placement PythonPlacementState::make(nb::handle owner, nb::handle allocator, bool is_for_numpy) {
    if (const auto* context = peek<Object<Context>>(owner))
        return Placement(std::make_shared<PythonPlacementState>(
            engine::ContextState::of(context->handle), nullptr, owner, allocator, is_for_numpy));
    auto stream = engine::Stream::of(borrow_queue(owner));
    return Placement(std::make_shared<PythonPlacementState>(
        stream->device_state().context_state, stream, owner, allocator, is_for_numpy));
}

PythonPlacementState::PythonPlacementState(std::shared_ptr<engine::ContextState> context_state,
                                           std::shared_ptr<const engine::Stream> stream,
                                           nb::handle owner, nb::handle allocator,
                                           bool is_for_numpy)
    : PlacementState(std::move(context_state), std::move(stream)),
      owner_(nb::borrow(owner)),
      allocator_(nb::borrow(allocator)),
      is_for_numpy_(is_for_numpy) {}

PythonPlacementState::~PythonPlacementState() {
    const nb::gil_scoped_acquire held;
    owner_.reset();
    allocator_.reset();
}

std::shared_ptr<engine::Storage> PythonPlacementState::allocate(std::int64_t size) const {
    if (allocator_.is_none() || size == 0) return PlacementState::allocate(size);
    const nb::object data = allocator_(size);
    // reikna's temporary arrays get 0 from their allocator, and their memory later.
    if (PyLong_Check(data.ptr())) return PlacementState::allocate(size);
    auto storage = adopt(data);
    if (storage->size() < size)
        throw nb::value_error("the allocator gave fewer bytes than it was asked for");
    if (storage->svm()) hooks.check_svm_queue(data, queue());
    return storage;
}

std::shared_ptr<engine::Storage> PythonPlacementState::adopt(nb::handle data) const {
    engine::Block block;
    nb::object allocation;
    if (const auto* svm = peek<SvmPointer>(data)) {
        if (svm->is_released) throw nb::value_error("the shared virtual memory was released");
        // Like a buffer, the allocation must survive a release() for as long as arrays use it.
        allocation = nb::getattr(data, "_allocation", nb::none());
        block.svm = at<void*>(svm->address);
        block.size = static_cast<std::int64_t>(svm->size);
    } else if (!data.is_none()) {
        block.buffer = convert<Buffer>(data);
        block.size = static_cast<std::int64_t>(block.buffer.size());
        if (block.buffer.info<CL_MEM_CONTEXT>() != context_state()->context.raw())
            throw nb::value_error("the buffer and the queue belong to different contexts");
    }
    return std::make_shared<engine::Storage>(context_state(), std::move(block),
                                             shared_reference(data, allocation));
}

nb::object base_data_of(const Array& array) {
    engine::Storage& storage = *array.storage();
    if (!storage.owner() && storage.size() == 0) return nb::none();
    const Buffer& buffer = array.buffer();
    if (!storage.owner()) {
        const nb::handle type = hooks.buffer_class.get();
        storage.set_owner(shared_reference(instantiate(type, Object<Memory>{buffer})));
    }
    return nb::borrow(static_cast<PyObject*>(storage.owner().get()));
}

template <>
Placement convert<Placement>(nb::handle object) {
    if (const auto* native = peek<PlacementObject>(object)) return native->placement;
    if (const auto* native = peek<ArrayObject>(object)) return native->array.placement();
    return PythonPlacementState::make(object, nb::none());
}

void bind_array_placement(nb::module_& module) {
    connect_engine();
    nb::class_<PlacementObject>(module, "Placement")
        .def(
            "__init__",
            [](PlacementObject* self, nb::handle owner, nb::handle allocator, bool is_for_numpy) {
                new (self)
                    PlacementObject{PythonPlacementState::make(owner, allocator, is_for_numpy)};
            },
            nb::arg().none(), nb::arg().none(), nb::arg() = false);
    module.def("is_for_numpy",
               [](const Placement& placement) { return state_of(placement).is_for_numpy(); });
    module.def("pooled_placement", [](const Placement& placement) {
        const PythonPlacementState& state = state_of(placement);
        return nb::cast(PlacementObject{
            state.uses_pool()
                ? placement
                : PythonPlacementState::make(state.owner(), nb::none(), state.is_for_numpy())});
    });
    // The engine keeps the barrier's event, as PoCL aborts if a command fails after its release.
    module.def("enqueue_wait", [](const Placement& placement, const List<Event>& events) {
        engine::submit(engine::stream_of(placement), {}, events,
                       [&](WaitList after) { return placement.queue().barrier(after); });
    });
    module.def("has_float64", [](const Placement& placement) {
        return !placement.state().has_stream() || engine::stream_of(placement).traits().has_float64;
    });
    module.def("demote_if_unsupported", [](const Placement& placement, nb::handle given) {
        // The dtype is converted second, so that a wrong queue is the error that gets reported.
        const auto dtype = convert<DType>(given);
        if (!placement.state().has_stream()) return dtype;
        return engine::stream_of(placement).device_state().demote_if_unsupported(dtype);
    });
    module.def("launch_count", [](const Placement& placement) {
        const auto lock = placement.state().context_state()->lock();
        return placement.state().context_state()->launch_count;
    });
    module.def("pooled_bytes", [](const Placement& placement) {
        const auto lock = placement.state().context_state()->lock();
        return placement.state().context_state()->pool.held_bytes();
    });
    module.def("pool_peak_bytes", [](const Placement& placement) {
        const auto lock = placement.state().context_state()->lock();
        return placement.state().context_state()->pool.peak_bytes();
    });
    module.def("reset_pool_peak", [](const Placement& placement) {
        const auto lock = placement.state().context_state()->lock();
        placement.state().context_state()->pool.reset_peak();
    });
    module.def("free_pooled", [](const Placement& placement) {
        engine::release_kept_memory(*placement.state().context_state());
        const auto lock = placement.state().context_state()->lock();
        placement.state().context_state()->pool.free_held();
    });
}

}  // namespace anycl::python
