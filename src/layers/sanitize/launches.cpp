#include "layers/sanitize/launches.hpp"

#include <algorithm>
#include <numeric>

#include "api/errors.hpp"
#include "layers/queries.hpp"
#include "text/strings.hpp"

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
        memory = guarded_root_of(*memory);
        if (!memory) continue;
        const auto is_same = [&](const auto& other) {
            return other.buffer.whole == memory->guarded->whole;
        };
        if (std::ranges::none_of(checked, is_same))
            checked.push_back({index, *memory->guarded, memory->allocation});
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

/// A write may leave some of an element's bytes as they were.
void round_to_elements(Damage& damage, std::size_t element_size, std::size_t buffer_size) {
    if (element_size == 0 || buffer_size % element_size != 0) return;
    const auto size = static_cast<std::int64_t>(element_size);
    const auto floor = [size](std::int64_t offset) {
        return offset - (offset % size + size) % size;
    };
    damage.begin = floor(damage.begin);
    damage.end = floor(damage.end + size - 1);
}

std::string describe_damage(const Damage& damage, std::int64_t size) {
    const auto reach = damage.begin < 0 ? -damage.begin : damage.end - size;
    return text::concat(damage.reaches_edge ? "at least " : "up to ",
                        text::counted(static_cast<std::size_t>(reach), "byte"),
                        damage.begin < 0 ? " before the start" : " past the end");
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

void Launches::report_overruns(const Launch& launch) {
    for (std::size_t position = 0; position < launch.checked.size(); ++position) {
        const auto& [argument, buffer, allocation] = launch.checked[position];
        const Receipt& receipt =
            launch.guard_zones->receipt(launch.receipts[position / GuardZones::buffers_per_check]);
        if (receipt[0] != launch.announcement.ticket) {
            state_.reporter.leave_unchecked("overruns in launches whose check the driver refused");
            return;
        }
        for (Damage damage :
             GuardZones::damage_in(receipt, position % GuardZones::buffers_per_check, buffer)) {
            round_to_elements(damage, launch.command.kernel->parameters[argument].pointee_size,
                              buffer.size);
            auto found = finding_about(
                {.command = launch.command, .writes = Certainty::surely, .argument = argument},
                FindingId::buffer_overrun,
                text::concat(launch.command.title(), " wrote ",
                             describe_damage(damage, static_cast<std::int64_t>(buffer.size)),
                             " of ", launch.command.kernel->argument_title(argument)),
                "check the index against the buffer's length, or enlarge the buffer; "
                "sanitize --exact shows the line");
            found.evidence.push_back(
                {text::concat("the buffer has ", text::counted(buffer.size, "byte"),
                              ", and the bytes at offsets ", damage.begin, " to ", damage.end - 1,
                              " were written")});
            found.evidence.push_back(allocation->describe());
            if (!state_.sees_all)
                found.evidence.push_back(
                    {"a command that an extension enqueued earlier may be to blame instead"});
            found.offset = damage.begin;
            found.variety = damage.begin < 0 ? "before" : "past";
            state_.reporter.send(found);
        }
    }
}

void Launches::report_death(const Launch& launch, cl_int error) {
    Context* context = context_of(*launch.queue);
    if (context && std::exchange(context->has_died, true)) return;
    message::Found found{
        .id = FindingId::queue_died,
        .summary = text::concat("queue ", launch.command.queue, " died while ",
                                launch.command.title(), " was running"),
        .evidence = {{"it is the first kernel that did not end, and was launched",
                      launch.command.place},
                     {text::concat("waiting for it gives ", api::error_name(error),
                                   "; the context's later failures are not listed")}},
        .fix =
            "look for an access far out of bounds, which sanitize --exact finds, or for a kernel "
            "that runs too long",
        .kernel = launch.command.kernel->name};
    std::vector<const Queue*> listed{launch.queue.get()};
    for (const auto& other : pending_) {
        if (context_of(*other->queue) != context ||
            std::ranges::count(listed, other->queue.get()) > 0)
            continue;
        listed.push_back(other->queue.get());
        found.evidence.push_back(
            {text::concat(other->command.title(), " may have been running too, on queue ",
                          other->command.queue),
             other->command.place});
    }
    state_.reporter.send(found);
}

}  // namespace anycl::layers::sanitize
