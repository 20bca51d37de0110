#include "layers/sanitize/commands.hpp"

#include "layers/queries.hpp"
#include "layers/sanitize/hazards.hpp"

namespace anycl::layers::sanitize {
namespace {

/// A command that waits for a kernel waits for its check too, so that no later kernel's overrun
/// is blamed on the earlier one.
std::vector<cl_event> with_checks(const Call& call, const Queue& queue,
                                  const std::vector<std::shared_ptr<Launch>>& launches) {
    std::vector<cl_event> events;
    for (const auto& launch : launches) {
        const bool follows_anyway = launch->queue.get() == &queue && queue.order->is_in_order;
        if (!follows_anyway && launch->done && !launch->receipts.empty())
            events.push_back(launch->done);
    }
    if (!events.empty())
        events.insert(events.begin(), call.wait_list().begin(), call.wait_list().end());
    return events;
}

}  // namespace

void Commands::enqueue(Call& call, PlaceId place) {
    Command command{.function = &call.signature(), .place = place};
    prepare_host_watch(call);
    std::unique_lock lock(state_.mutex);
    const auto queue = state_.registry.find<Queue>(call.object<cl_command_queue>());
    const auto kernel = state_.registry.find<Kernel>(call.object<cl_kernel>());
    auto prerequisites = prerequisites_of(call);
    const bool is_held = queue && Ordering::would_hold(*queue->order, prerequisites.steps);
    const bool is_known = queue && !queue->is_gone();
    if (is_known) queue->note_thread();
    lock.unlock();
    if (!is_known) {
        call.forward();
        return;
    }
    command.queue = queue->number;
    if (kernel) command.kernel = kernel->facts;

    Call changed = call;
    const auto wait_list = with_checks(call, *queue, prerequisites.launches);
    if (!wait_list.empty()) {
        changed.set(Role::wait_count, wait_list.size());
        changed.set(Role::wait_list, wait_list.data());
    }
    std::shared_ptr<Launch> launch;
    if (kernel) {
        launch = launches_.forward(changed, *kernel, command, queue, is_held);
    } else {
        changed.forward();
    }
    call.result = changed.result;
    call.error = changed.error;
    if (!call.succeeded()) return;
    const auto transfer = is_transfer(call.action()) ? transfer_in(call) : Transfer{};
    const bool blocks = call.get(Role::blocking) != CL_FALSE;
    const Word mapped = call.action() == Action::map ? call.result : call.get(Role::host_pointer);

    lock.lock();
    auto accesses = accesses_of(call, transfer, command, state_);
    const auto announcement =
        launch && is_held ? std::optional(launch->announcement) : std::nullopt;
    // The program's own code runs in such a command, and may tell the host how far the queue is.
    const bool runs_host_code = call.get(Role::host_code) != 0;
    const auto step =
        state_.ordering.enqueue(queue->order, call.action(), std::move(prerequisites.steps),
                                [=, this, accesses = std::move(accesses)](const Step& admitted) {
                                    if (announcement) state_.reporter.send(*announcement);
                                    if (!state_.sees_all) return;
                                    check_races(accesses, admitted, state_.reporter);
                                    check_mappings(accesses, mapped, state_.reporter);
                                    check_contents(accesses, state_.reporter);
                                    if (runs_host_code) state_.observe(admitted.clock);
                                });
    if (!blocks && state_.sees_all) watch_host_memory(call, transfer, command, step);
    add_event(call, command, queue, step, launch);
    if (blocks) state_.observe(step->clock);
    if (launch) launch->step = step;
    lock.unlock();

    if (launch) launches_.follow(std::move(launch));
    if (blocks) launches_.collect(Launches::Wait::observed);
}

Commands::Prerequisites Commands::prerequisites_of(const Call& call) const {
    Prerequisites prerequisites;
    for (const cl_event handle : call.wait_list()) {
        const auto event = state_.registry.find<Event>(handle);
        if (!event || !event->step) continue;
        prerequisites.steps.push_back(event->step);
        if (auto launch = event->launch.lock()) prerequisites.launches.push_back(std::move(launch));
    }
    return prerequisites;
}

/// A command may change host memory as soon as it is enqueued, so watches on that end before.
void Commands::prepare_host_watch(const Call& call) {
    std::unique_lock lock(state_.mutex);
    if (call.slot == ANYCL_SLOT(clEnqueueNativeKernel)) state_.host_watch.stop("native kernels");
    if (!state_.sees_all || state_.host_watch.is_idle()) return;
    const auto memory = state_.registry.find<Memory>(call.object<cl_mem>());
    if (call.action() == Action::unmap && memory) {
        const Word pointer = call.get(Role::host_pointer);
        state_.host_watch.yield_to_command(
            {pointer, pointer + memory->extent.end - memory->extent.begin});
    } else if (call.has(Role::host_target) &&
               (!call.has(Role::source) || (memory && !memory->is_gone()))) {
        lock.unlock();
        const auto target = transfer_in(call).target->extent;
        lock.lock();
        state_.host_watch.yield_to_command(target);
    }
}

/// Host memory is the transfer's from the call on, even while a user event holds the command.
void Commands::watch_host_memory(const Call& call, const Transfer& transfer, const Command& command,
                                 const std::shared_ptr<Step>& step) {
    if (call.action() == Action::write) {
        state_.host_watch.watch({command, transfer.source->extent}, step);
    } else if (call.action() == Action::map) {
        state_.host_watch.add_writer({call.result, call.result + transfer.bytes}, step);
    } else if (transfer.target && !transfer.target->memory) {
        if (step->is_held && call.action() == Action::read)
            state_.host_watch.watch({command, transfer.target->extent, Certainty::surely}, step);
        state_.host_watch.add_writer(transfer.target->extent, step);
    }
}

void Commands::add_event(const Call& call, const Command& command,
                         const std::shared_ptr<Queue>& queue, std::shared_ptr<Step> step,
                         const std::shared_ptr<Launch>& launch) {
    const auto* handle = call.get<const cl_event*>(Role::event);
    if (!handle) return;
    const auto event = std::make_shared<Event>();
    event->kind = ObjectKind::event;
    event->handle = *handle;
    event->parent = queue;
    event->created = command.place;
    event->step = std::move(step);
    event->launch = launch;
    state_.registry.add(event);
}

void Commands::wait(Call& call) {
    // Another thread may release these as soon as the commands have ended.
    std::unique_lock lock(state_.mutex);
    const auto queue = state_.registry.find<Queue>(call.object<cl_command_queue>());
    const auto prerequisites = prerequisites_of(call);
    lock.unlock();
    call.forward();
    if (!call.succeeded()) return;
    lock.lock();
    if (queue) state_.observe(queue->order->admitted);
    for (const auto& step : prerequisites.steps) state_.ordering.observe(step->clock);
    state_.observe({});
    lock.unlock();
    launches_.collect(Launches::Wait::observed);
}

void Commands::query_event(Call& call) {
    const auto event = state_.find<Event>(call.object<cl_event>());
    call.forward();
    const auto* status = call.get<const cl_int*>(Role::answer);
    const bool asks_for_status = call.get(Role::query) == CL_EVENT_COMMAND_EXECUTION_STATUS;
    const bool asks_for_times = call.slot == ANYCL_SLOT(clGetEventProfilingInfo);
    if (!event || !event->step || !call.succeeded()) return;
    // Times exist only for a command that has ended.
    const bool has_ended = asks_for_times || (asks_for_status && status && *status <= CL_COMPLETE);
    if (!has_ended) return;
    {
        const std::scoped_lock lock(state_.mutex);
        state_.observe(event->step->clock);
    }
    launches_.collect(Launches::Wait::observed);
}

/// The commands behind the event start during the call, so they are admitted before it.
void Commands::set_user_event(Call& call) {
    const auto [handle, status] = call.as(&api::Table::clSetUserEventStatus);
    {
        const std::scoped_lock lock(state_.mutex);
        const auto event = state_.registry.find<Event>(handle);
        const bool is_unset = event && event->step && event->step->is_held && !event->step->queue;
        if (is_unset && status < CL_COMPLETE) {
            state_.has_cancelled = true;
            state_.lose_sight(
                "set a user event to an error, after which a driver may drop any command");
        }
        if (is_unset && status <= CL_COMPLETE) state_.ordering.set_user_event(*event->step);
        state_.observe({});
    }
    call.forward();
}

void Commands::change_queue(Call& call) {
    const auto handle = call.object<cl_command_queue>();
    const auto queue = state_.find<Queue>(handle);
    call.forward();
    if (!queue || !call.succeeded()) return;
    const bool in_order = is_in_order(handle);
    const std::scoped_lock lock(state_.mutex);
    // A change of the order waits for the queue's commands.
    if (std::exchange(queue->order->is_in_order, in_order) != in_order)
        state_.observe(queue->order->admitted);
}

}  // namespace anycl::layers::sanitize
