#include "layers/sanitize/sanitizer.hpp"

#include <cstring>

#include "layers/extensions.hpp"
#include "layers/queries.hpp"
#include "layers/sanitize/failed_calls.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {

Sanitizer::Sanitizer(Sink& sink, std::span<Receipt> receipts, const std::string& log_folder)
    : state_(sink),
      receipts_(receipts),
      exact_log_(log_folder.empty() ? nullptr
                                    : std::make_unique<OclgrindLog>(log_folder, state_.reporter)),
      buffers_(state_),
      launches_(state_, exact_log_.get()),
      commands_(state_, launches_) {}

void Sanitizer::intercept(Call& call) {
    const Operands operands = check_operands(call);
    dispatch(call);
    if (call.succeeded() && !operands.are_all_known) {
        const std::scoped_lock lock(state_.mutex);
        state_.lose_sight("used an object that it did not make through anycl");
    } else if (!call.succeeded() && !operands.is_any_gone) {
        report_failure(call);
    }
}

/// This comes before the call, which the driver may not survive.
Sanitizer::Operands Sanitizer::check_operands(const Call& call) {
    Operands operands;
    std::vector<std::tuple<std::shared_ptr<Object>, std::shared_ptr<Kernel>, std::size_t>> released;
    std::unique_lock lock(state_.mutex);
    const auto parameters = call.signature().parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        void* storage = nullptr;
        for (const void* handle : call.objects_at(index, storage)) {
            const auto object = state_.registry.find(handle, parameters[index].type.kind);
            operands.are_all_known = operands.are_all_known && object;
            if (object && (object->is_gone() ||
                           (call.action() == Action::release && object->references == 0)))
                released.emplace_back(object, nullptr, 0);
        }
    }
    // A kernel holds no reference to its arguments.
    if (const auto kernel = call.action() == Action::launch
                                ? state_.registry.find<Kernel>(call.object<cl_kernel>())
                                : nullptr) {
        for (std::size_t index = 0; index < kernel->arguments.size(); ++index) {
            if (const auto& memory = kernel->arguments[index].memory; memory && memory->is_gone())
                released.emplace_back(memory, kernel, index);
        }
    }
    operands.is_any_gone = !released.empty();
    if (!state_.sees_all) return operands;
    lock.unlock();
    for (const auto& [object, kernel, index] : released)
        report_released(call, *object, kernel.get(), index);
    return operands;
}

void Sanitizer::report_released(const Call& call, const Object& object, const Kernel* kernel,
                                std::size_t argument) {
    const auto title = title_of(object);
    const std::string function = call.signature().name;
    message::Found found{
        .id = FindingId::use_after_release,
        .summary = text::concat(function, " got ", title, " after its last release"),
        .evidence = {{function + " was called", state_.places.current()}},
        .fix = call.action() == Action::release
                   ? "release an object once for its creation, and once for each retain"
                   : "release it after its last use, or retain it for this one",
        .variety = text::concat(function, name_of(object.kind))};
    if (kernel) {
        found.kernel = kernel->facts->name;
        found.argument = kernel->facts->parameter_name(argument);
        found.summary =
            text::concat(kernel->facts->title(), " got ", title, " as ",
                         kernel->facts->argument_title(argument), " after its last release");
    } else if (object.kind == ObjectKind::kernel) {
        found.kernel = static_cast<const Kernel&>(object).facts->name;
    }
    if (object.released != 0) found.evidence.push_back({"it was released", object.released});
    if (object.created != 0) found.evidence.push_back({"it was created", object.created});
    state_.reporter.send(found);
}

void Sanitizer::dispatch(Call& call) {
    const Action action = call.action();
    if (is_command(action)) return commands_.enqueue(call);
    if (action == Action::wait) return commands_.wait(call);
    if (action == Action::retain || action == Action::release) return count_reference(call);
    if (action == Action::create || call.slot == ANYCL_SLOT(clLinkProgram)) return create(call);
    if (call.has(Role::function_name)) {
        const auto cause = forward_lookup(call);
        const std::scoped_lock lock(state_.mutex);
        if (!cause.empty()) state_.lose_sight(cause);
        return;
    }
    switch (call.slot) {
        case ANYCL_SLOT(clBuildProgram):
            if (const auto program = state_.find<Program>(call.object<cl_program>()))
                program->facts->note_build(call.get<const char*>(Role::options));
            break;
        case ANYCL_SLOT(clSetKernelArg):
        case ANYCL_SLOT(clSetKernelArgSVMPointer): return set_argument(call);
        case ANYCL_SLOT(clGetMemObjectInfo): return buffers_.describe(call);
        case ANYCL_SLOT(clGetEventInfo):
        case ANYCL_SLOT(clGetEventProfilingInfo): return commands_.query_event(call);
        case ANYCL_SLOT(clSetUserEventStatus): return commands_.set_user_event(call);
        case ANYCL_SLOT(clSetEventCallback): return set_callback(call);
        case ANYCL_SLOT(clSetCommandQueueProperty): {
            const auto queue = state_.find<Queue>(call.object<cl_command_queue>());
            call.forward();
            if (!queue || !call.succeeded()) return;
            const bool in_order = is_in_order(call.object<cl_command_queue>());
            const std::scoped_lock lock(state_.mutex);
            // A change of the order waits for the queue's commands.
            if (std::exchange(queue->order->is_in_order, in_order) != in_order)
                state_.observe(queue->order->admitted);
            return;
        }
        default: break;
    }
    call.forward();
}

void Sanitizer::create(Call& call) {
    const ObjectKind kind = call.signature().result.kind;
    const PlaceId place = state_.places.current();
    const auto add = [&](const std::shared_ptr<Object>& object, ObjectKind its_kind, void* handle) {
        object->kind = its_kind;
        object->handle = handle;
        object->created = place;
        const std::scoped_lock lock(state_.mutex);
        if (!object->parent)
            object->parent = state_.registry.find<Context>(call.object<cl_context>());
        state_.registry.add(object);
    };
    if (kind == ObjectKind::memory) {
        if (const auto memory = buffers_.create(call, place))
            add(memory, kind, from_word<void*>(call.result));
        return;
    }
    if (kind == ObjectKind::context && exact_log_) exact_log_->begin_context();

    if (call.slot == ANYCL_SLOT(clCreateKernelsInProgram)) {
        const auto [program, capacity, kernels, programs_count] =
            call.as(&api::Table::clCreateKernelsInProgram);
        cl_uint count = 0;
        call.conclude(below().clCreateKernelsInProgram(program, capacity, kernels,
                                                       programs_count ? programs_count : &count));
        if (!call.succeeded() || !kernels) return;
        for (const cl_kernel kernel : std::span(kernels, programs_count ? *programs_count : count))
            add(describe_new(call, ObjectKind::kernel, kernel), ObjectKind::kernel, kernel);
        return;
    }
    call.forward();
    // A link that fails may still give a program, for its log.
    if (auto* handle = from_word<void*>(call.result); handle && kind != ObjectKind::none)
        add(describe_new(call, kind, handle), kind, handle);
}

std::shared_ptr<Object> Sanitizer::describe_new(const Call& call, ObjectKind kind, void* handle) {
    switch (kind) {
        case ObjectKind::context: {
            auto context = std::make_shared<Context>();
            if (!receipts_.empty())
                context->guard_zones = std::make_shared<GuardZones>(static_cast<cl_context>(handle),
                                                                    receipts_, state_.reporter);
            return context;
        }
        case ObjectKind::queue: {
            const auto raw = static_cast<cl_command_queue>(handle);
            auto queue = std::make_shared<Queue>();
            queue->number = ++queue_count_;
            queue->is_on_cpu = is_cpu(device_of(raw));
            queue->order = std::make_shared<QueueOrder>(QueueOrder{is_in_order(raw)});
            return queue;
        }
        case ObjectKind::program: {
            auto program = std::make_shared<Program>();
            const bool has_source = call.slot == ANYCL_SLOT(clCreateProgramWithSource);
            program->facts = std::make_shared<ProgramFacts>(has_source ? source_in(call) : "");
            return program;
        }
        case ObjectKind::kernel: {
            auto kernel = std::make_shared<Kernel>();
            const auto original = state_.find<Kernel>(call.object<cl_kernel>());
            kernel->parent =
                original ? original->parent : state_.find<Program>(call.object<cl_program>());
            const auto facts =
                kernel->parent ? static_cast<Program&>(*kernel->parent).facts : nullptr;
            kernel->facts = (facts ? facts : std::make_shared<ProgramFacts>())
                                ->facts_of(static_cast<cl_kernel>(handle));
            if (original) kernel->arguments = original->arguments;
            kernel->arguments.resize(kernel->facts->parameters.size());
            return kernel;
        }
        case ObjectKind::event: {
            auto event = std::make_shared<Event>();
            if (call.slot == ANYCL_SLOT(clCreateUserEvent)) {
                event->step = std::make_shared<Step>();
            } else {
                const std::scoped_lock lock(state_.mutex);
                state_.lose_sight("made an event from a fence of another API");
            }
            return event;
        }
        default: return std::make_shared<Object>();
    }
}

/// A release counts before it is forwarded, as another thread may get the address at once.
void Sanitizer::count_reference(Call& call) {
    const ObjectKind kind = call.signature().parameters[0].type.kind;
    const bool releases = call.action() == Action::release;
    // Events are too many for the cost of a place.
    const PlaceId place = releases && kind != ObjectKind::event ? state_.places.current() : 0;
    // The program may end without another call that would show what its last kernels did.
    if (releases && (kind == ObjectKind::queue || kind == ObjectKind::context))
        launches_.collect(Launches::Wait::observed);

    std::unique_lock lock(state_.mutex);
    const auto object = state_.registry.find(from_word<void*>(call.arguments[0]), kind);
    if (object && !releases) state_.registry.retain(*object);
    const auto gone = object && releases ? state_.registry.release(object, place) : Objects();
    lock.unlock();
    call.forward();
    dispose(gone);
}

void Sanitizer::dispose(const Objects& gone) {
    for (const auto& object : gone) {
        if (object->kind == ObjectKind::memory) buffers_.dispose(static_cast<Memory&>(*object));
        std::shared_ptr<GuardZones> zones;
        const std::scoped_lock lock(state_.mutex);
        if (object->kind == ObjectKind::context)
            zones.swap(static_cast<Context&>(*object).guard_zones);
        if (object->kind == ObjectKind::program)
            static_cast<Program&>(*object).facts = std::make_shared<ProgramFacts>();
    }
}

void Sanitizer::set_argument(Call& call) {
    const auto index = call.get<cl_uint>(Role::argument_index);
    const auto size = call.get<std::size_t>(Role::size);
    const auto* value = call.get<const char*>(Role::argument_value);
    cl_mem handle = nullptr;
    if (value && size == sizeof handle) std::memcpy(static_cast<void*>(&handle), value, size);

    std::unique_lock lock(state_.mutex);
    const auto kernel = state_.registry.find<Kernel>(call.object<cl_kernel>());
    const auto memory = state_.registry.find<Memory>(handle);
    const bool is_released = kernel && memory && memory->is_gone() && state_.sees_all;
    if (call.slot == ANYCL_SLOT(clSetKernelArgSVMPointer)) {
        state_.host_watch.stop("shared virtual memory");
        if (!exact_log_)
            state_.reporter.leave_unchecked(
                "kernels' use of shared virtual memory: overruns, races and contents");
    }
    lock.unlock();
    if (is_released) report_released(call, *memory, kernel.get(), index);
    call.forward();
    if (!kernel || !call.succeeded() || index >= kernel->arguments.size()) return;
    lock.lock();
    kernel->arguments[index] = {true, memory, value && !memory ? std::string(value, size) : ""};
}

/// A callback tells the host that a command has ended, and may use an event that was released.
void Sanitizer::set_callback(Call& call) {
    const auto [handle, status, function, user_data] = call.as(&api::Table::clSetEventCallback);
    const auto event = state_.find<Event>(handle);
    if (!event || !event->step || !function) return call.forward();

    using Callback = std::function<void(cl_event, cl_int)>;
    const auto drop_hold = [this, event] {
        std::unique_lock lock(state_.mutex);
        const auto gone = state_.registry.drop_holder(event);
        lock.unlock();
        dispose(gone);
    };
    auto* callback =
        new Callback([=, this, notify = function, data = user_data](cl_event raw, cl_int reached) {
            const bool was_in_callback = std::exchange(is_in_callback, true);
            if (reached <= CL_COMPLETE) {
                const std::scoped_lock lock(state_.mutex);
                state_.observe(event->step->clock);
            }
            notify(raw, reached, data);
            drop_hold();
            is_in_callback = was_in_callback;
        });
    struct Trampoline {
        static void CL_CALLBACK run(cl_event raw, cl_int reached, void* state) {
            (*std::unique_ptr<Callback>(static_cast<Callback*>(state)))(raw, reached);
        }
    };
    {
        const std::scoped_lock lock(state_.mutex);
        ++event->holders;
    }
    call.conclude(below().clSetEventCallback(handle, status, &Trampoline::run, callback));
    if (call.succeeded()) return;
    delete callback;
    drop_hold();
}

void Sanitizer::report_failure(const Call& call) {
    // Programs find out what a driver has by asking.
    const bool is_query = call.action() == Action::query;
    if (may_mean_dead_queue(call)) launches_.collect(Launches::Wait::all);
    if (is_query) return;

    std::unique_lock lock(state_.mutex);
    const auto parameters = call.signature().parameters;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        void* storage = nullptr;
        for (const void* handle : call.objects_at(index, storage)) {
            const auto object = state_.registry.find(handle, parameters[index].type.kind);
            const Context* context = object ? context_of(*object) : nullptr;
            if (context && context->has_died) return;
        }
    }
    if (state_.has_cancelled && call.error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) return;
    lock.unlock();
    state_.reporter.send(describe_failure(call, state_));
}

}  // namespace anycl::layers::sanitize
