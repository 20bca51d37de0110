#include "layers/sanitize/lifetimes.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::layers::sanitize {

Lifetimes::Operands Lifetimes::check_operands(const Call& call) {
    Operands operands;
    std::vector<std::tuple<std::shared_ptr<Object>, std::shared_ptr<Kernel>, std::size_t>> released;
    std::unique_lock lock(state_.mutex);
    state_.registry.for_each_operand(call, [&](const std::shared_ptr<Object>& object) {
        operands.are_all_known = operands.are_all_known && object;
        if (object &&
            (object->is_gone() || (call.action() == Action::release && object->references == 0)))
            released.emplace_back(object, nullptr, 0);
    });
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

void Lifetimes::report_released(const Call& call, const Object& object, const Kernel* kernel,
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

/// A release counts before it is forwarded, as another thread may get the address at once.
void Lifetimes::count_reference(Call& call) {
    const ObjectKind kind = call.signature().parameters[0].type.kind;
    const bool releases = call.action() == Action::release;
    // Events are too many for the cost of a place.
    const PlaceId place = releases && kind != ObjectKind::event ? state_.places.current() : 0;

    std::unique_lock lock(state_.mutex);
    const auto object = state_.registry.find(from_word<void*>(call.arguments[0]), kind);
    // The driver would take this release for that of the quarantine's reference.
    if (object && releases && kind == ObjectKind::memory &&
        static_cast<Memory&>(*object).is_in_quarantine && state_.sees_all) {
        call.conclude(CL_INVALID_MEM_OBJECT);
        return;
    }
    if (object && !releases) state_.registry.retain(*object);
    const auto gone = object && releases ? state_.registry.release(object, place) : Objects();
    // A buffer's destructor callback tells the program that all commands on it have ended.
    const auto tells_of_end = [](const auto& each) {
        return each->kind == ObjectKind::memory &&
               static_cast<Memory&>(*each).has_destructor_callback;
    };
    if (std::ranges::any_of(gone, tells_of_end)) state_.observe(state_.ordering.all_admitted());
    lock.unlock();
    for (const auto& each : gone) {
        if (each->kind == ObjectKind::memory) buffers_.quarantine(static_cast<Memory&>(*each));
    }
    call.forward();
    dispose(gone);
}

void Lifetimes::set_destructor_callback(Call& call) {
    if (const auto memory = state_.find<Memory>(call.object<cl_mem>()))
        memory->has_destructor_callback = true;
    call.forward();
}

void Lifetimes::dispose(const Objects& gone) {
    for (const auto& object : gone) {
        if (object->kind == ObjectKind::memory) buffers_.dispose(static_cast<Memory&>(*object));
        if (object->kind == ObjectKind::context)
            buffers_.end_quarantine(static_cast<Context&>(*object));
        std::shared_ptr<GuardZones> zones;
        const std::scoped_lock lock(state_.mutex);
        if (object->kind == ObjectKind::context)
            zones.swap(static_cast<Context&>(*object).guard_zones);
        if (object->kind == ObjectKind::program)
            static_cast<Program&>(*object).facts = std::make_shared<ProgramFacts>();
    }
}

/// A callback tells the host that a command has ended, and may use an event that was released.
void Lifetimes::set_callback(Call& call) {
    const auto [handle, status, function, user_data] = call.as(&api::Table::clSetEventCallback);
    const auto event = state_.find<Event>(handle);
    if (!event || !event->step || !function) {
        call.forward();
        return;
    }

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

}  // namespace anycl::layers::sanitize
