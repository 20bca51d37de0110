#include "array/device/submit.hpp"

#include <algorithm>

#include "array/binding_hooks.hpp"
#include "array/deferred/fusion_scope.hpp"
#include "array/deferred/scheduler.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"
#include "array/small_list.hpp"
#include "dispatch/layers.hpp"
#include "runtime/event.hpp"

namespace anycl::engine {
namespace {

detail::NumberType number_type_of(DType dtype) {
    using NumberKind = detail::NumberType::Kind;
    if (dtype.kind() == DType::Kind::record) return {};
    NumberKind kind = dtype.is_inexact() ? NumberKind::real : NumberKind::unsigned_integer;
    if (dtype.kind() == DType::Kind::integer) kind = NumberKind::signed_integer;
    return {kind, static_cast<std::uint8_t>(dtype.part().size()),
            static_cast<std::uint8_t>(dtype.size() / dtype.part().size())};
}

Event launch_in_parts(const Stream& stream, const Kernel& kernel, std::int64_t items,
                      std::int64_t group, std::span<const Argument> arguments, WaitList after) {
    const std::int64_t max_items = std::int64_t{1} << stream.device_state().launch_bits;
    Event last;
    for (std::int64_t part = 0; part * max_items < items; ++part) {
        const Range range =
            Range(std::min(max_items, items - part * max_items), 1).local(group, 1).offset(0, part);
        last = kernel.launch(stream.queue(), range, arguments, last ? WaitList(last) : after);
    }
    return last;
}

}  // namespace

Use overwriting(const Array& array) {
    const bool is_whole = array.nbytes() == array.storage()->size() &&
                          (array.is_contiguous() || array.is_contiguous(Order::fortran));
    return {array.storage().get(), is_whole ? Access::overwrite : Access::write};
}

Argument base_argument(const Array& array) {
    array.buffer();
    return {array.storage()->argument(), *array.storage(), number_type_of(array.dtype())};
}

Submission::Submission(const Stream& stream, std::span<const Use> uses,
                       std::span<const Event> after)
    : stream_(stream),
      context_state_(*stream.device_state().context_state),
      uses_(uses),
      pending_lock_(context_state_.pending_work) {
    // Earlier work must not get stuck behind a command that waits for a user event.
    if (!after.empty() && runtime::has_user_events) enqueue_pending(context_state_);
    for (const Use& use : uses) prepare(use);
    lock_ = context_state_.lock();
    context_state_.needs_events |= !after.empty() || runtime::has_user_events;
    for (const Event& event : after) {
        const auto command = std::make_shared<const Command>(event, nullptr);
        context_state_.failure_tracker.add(command);
        hazards_.push_back(command);
        producers_.push_back(command);
    }
    for (const Use& use : uses) add_use(use);
    wait_list_ = flushed_events(hazards_);
    // A driver may never start a command whose wait list has an event that failed earlier.
    if (std::erase_if(wait_list_, [](const Event& event) { return event.status() < 0; }) > 0)
        context_state_.failure_tracker.update();
    failure_ = failure_among(producers_);
}

void Submission::prepare(const Use& use) const {
    if (&use.storage->context_state() != &context_state_) {
        refuse(ErrorKind::value,
               "the arrays and the queue belong to different contexts; move the data through "
               "the host");
    }
    if (changes_contents(use.access)) FusionScope::note_side_effect();
    prepare_access(*use.storage, use.access);
    // Contents that could not be computed may have no memory to overwrite.
    if (!use.storage->has_memory()) use.storage->allocate_memory(stream_);
}

void Submission::add_use(const Use& use) {
    use.storage->for_each_hazard_tracker([&](const HazardTracker& hazard_tracker) {
        hazard_tracker.find_hazards(*stream_.timeline(), use.access, hazards_);
        if (use.access == Access::overwrite) return;
        for (const auto& producer : hazard_tracker.producers()) {
            if (producer->outcome() != CL_COMPLETE) producers_.push_back(producer);
        }
    });
}

std::shared_ptr<const Command> Submission::record(Event event) {
    auto command = std::make_shared<const Command>(std::move(event), stream_.timeline());
    context_state_.failure_tracker.add(command, std::move(producers_));
    for (const auto& hazard : hazards_) hazard->note_awaited_on(*stream_.timeline());
    for (const auto& [storage, access] : uses_) {
        if (access == Access::overwrite) {
            storage->forget_producers();
            storage->pending().failure = nullptr;
        }
        storage->hazard_tracker().record(command, access);
    }
    return command;
}

std::shared_ptr<const Command> Submission::record_skipped() {
    const UserEvent failed(context_state_.context);
    failed.set_status(failure_);
    auto command = std::make_shared<const Command>(failed, stream_.timeline());
    context_state_.failure_tracker.add(command, std::move(producers_));
    context_state_.failure_tracker.update();
    for (const auto& [storage, access] : uses_) {
        if (changes_contents(access)) storage->hazard_tracker().set_producers({command});
    }
    return command;
}

StorageLock lock_for(Storage& storage, Access access) {
    ContextState& context_state = storage.context_state();
    auto pending = std::make_unique<PendingWork::Lock>(context_state.pending_work);
    prepare_access(storage, access);
    return {std::move(pending), context_state.lock()};
}

StorageLock lock_for_user_command(Storage& storage) {
    const PendingWork::Lock lock(storage.context_state().pending_work);
    // Earlier work must not get stuck behind a command that waits for a user event.
    if (runtime::has_user_events) enqueue_pending(storage.context_state());
    return lock_for(storage, Access::write);
}

std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                      std::int64_t groups, std::int64_t group,
                                      std::span<const LaunchArg> arguments,
                                      std::span<const Event> after, std::string_view label) {
    SmallList<Use, max_kernel_args> uses;
    for (const LaunchArg& passed : arguments) {
        if (passed.use.storage) uses.push_back(passed.use);
    }
    return submit(stream, uses, after, [&](WaitList wait_list) {
        ++stream.device_state().context_state->launch_count;
        SmallList<Argument, max_kernel_args> list;
        for (const auto& [use, argument] : arguments)
            list.push_back(use.storage ? use.storage->argument() : argument);
        const Kernel& chosen = stream.device_state().kernel_for(kernel, list);
        // No sooner, or the label would go to deferred work that the submission enqueues first.
        if (!label.empty() && !dispatch::is_without_layers()) dispatch::label_next_launch(label);
        if (groups * group > std::int64_t{1} << stream.device_state().launch_bits)
            return launch_in_parts(stream, chosen, groups * group, group, list, wait_list);
        const Range range = Range(groups * group).local(group);
        if (stream.device_state().context_state->needs_events)
            return chosen.launch(stream.queue(), range, list, wait_list);
        chosen.launch_without_event(stream.queue(), range, list, wait_list);
        return Event();
    });
}

Event event_for_user(const Stream& stream, const Command& command) {
    ContextState& context_state = *stream.device_state().context_state;
    const auto lock = context_state.lock();
    context_state.needs_events = true;
    return command.event();
}

void wait_until_readable(const Array& array) {
    const Stream& stream = stream_of(array.placement());
    Commands hazards;
    auto lock = lock_for(*array.storage(), Access::read);
    array.storage()->for_each_hazard_tracker([&](const HazardTracker& hazard_tracker) {
        hazard_tracker.find_hazards(*stream.timeline(), Access::read, hazards);
    });
    std::vector<Event> events = flushed_events(hazards);
    // The transfer itself decides whether a failed command matters.
    std::erase_if(events, [](const Event& event) { return event.status() < 0; });
    if (stream.is_in_order()) events.push_back(stream.queue().marker());
    stream.queue().flush();
    lock.unlock();
    if (!events.empty()) binding_hooks.wait(events);
}

void depend_on(const Array& array, std::span<const Event> events) {
    ContextState& context_state = array.storage()->context_state();
    const auto lock = lock_for_user_command(*array.storage());
    for (const Event& event : events) {
        const auto command = std::make_shared<const Command>(event, nullptr);
        context_state.failure_tracker.add(command);
        array.storage()->hazard_tracker().add_producer(command);
    }
}

Array scratch(const Placement& placement, std::int64_t count, DType dtype) {
    const std::int64_t bytes = checked_size(count, dtype) * dtype.size();
    return {placement,   placement.state().PlacementState::allocate(bytes), count, dtype, 0,
            dtype.size()};
}

}  // namespace anycl::engine
