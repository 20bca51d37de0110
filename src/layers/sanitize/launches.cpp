#include "layers/sanitize/launches.hpp"

#include <algorithm>
#include <numeric>

#include "layers/queries.hpp"

namespace anycl::layers::sanitize {
namespace {

/// Launches are polled whenever there are this many more, so that few wait to be concluded.
constexpr std::uint32_t launches_between_polls = 64;
/// A launch with the most arguments that drivers allow needs fewer receipts than this.
constexpr std::size_t spare_receipts = 128;

std::vector<Launch::Checked> guarded_arguments(const Kernel& kernel) {
    std::vector<Launch::Checked> checked;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const Memory* memory = kernel.arguments[index].memory.get();
        if (!memory || memory->is_gone() ||
            kernel.facts->parameters[index].writes == Certainty::never)
            continue;
        const Memory* root = guarded_root_of(*memory);
        if (!root) continue;
        // An image's extent is not one of the buffer's bytes.
        const Launch::Checked::Part part{index, memory->allocation ? memory->extent : root->extent};
        const auto known =
            std::ranges::find(checked, root->allocation, &Launch::Checked::allocation);
        if (known == checked.end()) {
            checked.push_back({part, part, *root->guarded, root->allocation});
        } else {
            if (part.extent.begin < known->first.extent.begin) known->first = part;
            if (part.extent.end > known->last.extent.end) known->last = part;
        }
    }
    return checked;
}

/// Once a context is dead, NVIDIA's driver fails every query, and only a wait still tells the
/// commands that had ended from the rest.
cl_int status_after(cl_event event, bool waits, bool may_block) {
    if (!event) return CL_COMPLETE;
    cl_int status = CL_COMPLETE;
    const bool has_status = below().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                                   sizeof status, &status, nullptr) == CL_SUCCESS;
    if (has_status && (status <= CL_COMPLETE || !waits)) return status;
    if (!may_block) return CL_RUNNING;
    return below().clWaitForEvents(1, &event);
}

}  // namespace

Launch::~Launch() {
    if (done) below().clReleaseEvent(done);
}

Launches::Launches(State& state, OclgrindLog* exact_log)
    : state_(state), exact_log_(exact_log), free_receipts_(receipt_count - 1) {
    std::iota(free_receipts_.rbegin(), free_receipts_.rend(), GuardZones::trial_receipt + 1);
}

std::shared_ptr<Launch> Launches::forward(Call& call, const Kernel& kernel, const Command& command,
                                          const std::shared_ptr<Queue>& queue, bool is_held) {
    auto launch = prepare(kernel, command, queue);
    // On a CPU, the kernel may end the process before the call returns.
    if (!is_held) state_.reporter.send(launch->announcement);

    cl_event own_event = nullptr;
    auto* const programs_event = call.get<cl_event*>(Role::event);
    const bool needs_event = launch->receipts.empty() || !queue->order->is_in_order;
    if (needs_event && !programs_event) call.set(Role::event, &own_event);
    call.forward();
    call.set(Role::event, programs_event);
    if (last_failure_.exchange(call.succeeded() ? 0 : command.place) == command.place &&
        call.succeeded() && command.place != 0)
        state_.reporter.send(message::Retried{command.place});
    if (!call.succeeded()) {
        launch->checked.clear();
        conclude(*launch, CL_COMPLETE);
        return nullptr;
    }
    if (needs_event && programs_event) below().clRetainEvent(own_event = *programs_event);
    launch->done = own_event;
    enqueue_checks(*launch, call.object<cl_command_queue>());
    return launch;
}

std::shared_ptr<Launch> Launches::prepare(const Kernel& kernel, const Command& command,
                                          const std::shared_ptr<Queue>& queue) {
    auto launch = std::make_shared<Launch>();
    launch->command = command;
    launch->queue = queue;
    std::unique_lock lock(state_.mutex);
    const std::uint32_t ticket = ++last_ticket_;
    const bool is_short_of_receipts = free_receipts_.size() < spare_receipts;
    if (const Context* context = context_of(*queue)) launch->guard_zones = context->guard_zones;
    lock.unlock();
    if (is_short_of_receipts || ticket % launches_between_polls == 0)
        collect(is_short_of_receipts ? Wait::oldest : Wait::none);
    const bool is_checkable = launch->guard_zones && launch->guard_zones->are_usable();

    lock.lock();
    if (exact_log_) exact_log_->note_launch(kernel, command);
    auto checked = guarded_arguments(kernel);
    const std::size_t needed =
        checked.empty() ? 1 : (checked.size() - 1) / GuardZones::buffers_per_check + 1;
    // On a CPU, an empty check still leaves the receipt that tells how far a crashed program came.
    const bool needs_check = is_checkable && (queue->is_on_cpu || !checked.empty());
    if (needs_check && needed <= free_receipts_.size()) {
        launch->checked = std::move(checked);
        launch->receipts.assign(free_receipts_.end() - static_cast<std::ptrdiff_t>(needed),
                                free_receipts_.end());
        free_receipts_.resize(free_receipts_.size() - needed);
    } else if (needs_check) {
        state_.reporter.leave_unchecked(
            "overruns in some launches, as thousands were waiting for a user event; a later "
            "kernel may be blamed for them");
    }
    launch->announcement = {ticket,        queue->number,    kernel.facts->name,
                            command.place, queue->is_on_cpu, queue->order->is_in_order};
    if (queue->is_on_cpu && !launch->receipts.empty())
        launch->announcement.receipt = launch->receipts[0];
    return launch;
}

void Launches::enqueue_checks(Launch& launch, cl_command_queue queue) {
    std::vector<GuardedBuffer> buffers;
    for (const auto& checked : launch.checked) buffers.push_back(checked.buffer);
    std::span<const GuardedBuffer> rest = buffers;
    for (const std::uint32_t receipt : launch.receipts) {
        const auto batch = rest.first(std::min(rest.size(), GuardZones::buffers_per_check));
        rest = rest.subspan(batch.size());
        const cl_event after = launch.queue->order->is_in_order ? nullptr : launch.done;
        const cl_event arrived =
            launch.guard_zones->check(queue, after, batch, receipt, launch.announcement.ticket);
        if (!arrived) return;
        if (const cl_event earlier = std::exchange(launch.done, arrived))
            below().clReleaseEvent(earlier);
    }
}

void Launches::follow(std::shared_ptr<Launch> launch) {
    const std::scoped_lock lock(state_.mutex);
    pending_.push_back(std::move(launch));
}

void Launches::collect(Wait wait) {
    std::vector<const Queue*> busy_queues;
    std::unique_lock lock(state_.mutex);
    for (std::size_t index = 0; index < pending_.size();) {
        const Launch& next = *pending_[index];
        const bool is_observed = state_.ordering.is_observed(*next.step);
        if (next.step->is_held ||
            (!is_observed && std::ranges::count(busy_queues, next.queue.get()) > 0)) {
            ++index;
            continue;
        }
        // Another thread may have put a held command between the kernel and its check.
        const bool may_block =
            !is_in_callback && !(next.queue->has_several_threads && state_.ordering.holds_any());
        const bool is_wanted = wait == Wait::all || (wait == Wait::oldest && index == 0) ||
                               (wait == Wait::observed && is_observed);
        auto launch = pending_[index];
        lock.unlock();
        const cl_int status = status_after(launch->done, is_wanted, may_block);
        lock.lock();
        if (wait == Wait::oldest) wait = Wait::none;

        const auto position = std::ranges::find(pending_, launch);
        const bool has_ended = status <= CL_COMPLETE && position != pending_.end();
        if (has_ended) {
            pending_.erase(position);
        } else if (position != pending_.end()) {
            busy_queues.push_back(launch->queue.get());
            ++index;
        }
        lock.unlock();
        if (has_ended) conclude(*launch, status);
        launch.reset();
        lock.lock();
    }
    lock.unlock();
    if (exact_log_) exact_log_->report_news();
}

void Launches::conclude(const Launch& launch, cl_int status) {
    const std::scoped_lock lock(state_.mutex);
    if (status == CL_COMPLETE) {
        report_overruns(launch);
    } else if (!state_.has_cancelled) {
        report_death(launch, status);
    }
    state_.reporter.send(message::Finished{launch.announcement.ticket});
    free_receipts_.insert(free_receipts_.end(), launch.receipts.begin(), launch.receipts.end());
}

}  // namespace anycl::layers::sanitize
