#include "layers/report/process_trace.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::layers::report {
namespace {

Action action_of(const message::Enqueued& command) {
    return signature_of(command.call.slot).action;
}

bool is_tiny_transfer(const message::Enqueued& command) {
    const Action action = action_of(command);
    return (action == Action::read || action == Action::write || action == Action::map) &&
           command.bytes < TraceTotals::tiny_transfer_bytes;
}

}  // namespace

void ProcessTrace::send(const Message& message) {
    std::visit([this](const auto& record) { this->add(record); }, message);
}

void ProcessTrace::finish() {
    if (pending_.empty()) return;
    totals_.notes.insert("some commands were not seen to end, and count without their times");
    for (const auto& [id, pending] : std::exchange(pending_, {})) {
        if (timeline_) timeline_->add(pending.command, {});
    }
}

void ProcessTrace::add(const message::Called& call) {
    const Signature& function = signature_of(call.slot);
    const Nanoseconds time = call.end - call.begin;
    totals_.calls += std::max<std::uint64_t>(call.polls, 1);
    if (call.error != CL_SUCCESS) ++totals_.failures[{function.name, call.error}];
    if (function.action == Action::build) {
        totals_.builds = {totals_.builds.count + 1, totals_.builds.time + time};
        build_time_ += time;
    }
    if (call.blocks) {
        Thread& thread = threads_[call.thread];
        // A poll that has seen the end is often followed by a proper wait, and the two are one.
        const bool was_polling = std::exchange(thread.is_polling, call.polls > 0);
        totals_.waits = {totals_.waits.count + (was_polling ? 0 : 1), totals_.waits.time + time};
        if (std::exchange(thread.launches_since_wait, 0) == 1) {
            ++totals_.lone_launches.count;
            if (const auto launch = pending_.find(thread.last_launch); launch != pending_.end())
                launch->second.waited_until = call.end;
        }
    }
    if (timeline_) timeline_->add(call);
}

void ProcessTrace::add(const message::Enqueued& command) {
    Thread& thread = threads_[command.call.thread];
    thread.is_polling = false;
    add(command.call);
    const bool is_launch = action_of(command) == Action::launch;
    Total* total = total_for(command);
    if (total) *total = {total->count + 1, total->time, total->bytes + command.bytes};
    if (is_launch) {
        ++thread.launches_since_wait;
        thread.last_launch = command.command;
    }
    if (is_tiny_transfer(command)) {
        ++totals_.tiny_transfers.count;
        totals_.tiny_transfers.bytes += command.bytes;
    }
    pending_.emplace(command.command,
                     Pending{command, build_time_, is_launch && total->count == 1});
}

void ProcessTrace::add(const message::Completed& times) {
    const bool is_oldest = !pending_.empty() && pending_.begin()->first == times.command;
    const auto entry = pending_.extract(times.command);
    if (!entry) return;
    const Pending& pending = entry.mapped();
    const message::Enqueued& command = pending.command;
    if (timeline_) timeline_->add(command, times);
    if (times.end == 0) {
        totals_.notes.insert(
            "some commands failed or have no times from the driver, and count without them");
        return;
    }
    const Nanoseconds time = times.end - times.begin;
    if (Total* total = total_for(command)) total->time += time;
    if (is_tiny_transfer(command))
        totals_.tiny_transfers.time += std::max(time, command.call.end - command.call.begin);
    if (pending.waited_until != 0 && !pending.is_first_of_kernel)
        totals_.lone_launches.time +=
            std::max<Nanoseconds>(pending.waited_until - command.call.begin - time, 0);
    add_gap(pending, times.end, is_oldest);
}

/// Other commands, such as an unmap, appear only in the timeline.
Total* ProcessTrace::total_for(const message::Enqueued& command) {
    const Action action = action_of(command);
    if (action == Action::launch) return &totals_.kernels[command.kernel];
    return is_transfer(action) ? &totals_.transfers[action] : nullptr;
}

/// While an older command is not accounted for, the device may have been busy with that.
void ProcessTrace::add_gap(const Pending& pending, Nanoseconds end, bool is_oldest) {
    const message::Enqueued& command = pending.command;
    if (busy_until_ == 0) {
        busy_until_ = command.call.begin;
        builds_when_busy_ = pending.builds_before;
    }
    const Nanoseconds pause = std::max<Nanoseconds>(command.call.begin - busy_until_, 0);
    const Nanoseconds building =
        std::clamp<Nanoseconds>(pending.builds_before - builds_when_busy_, 0, pause);
    const Nanoseconds gap = is_oldest ? pause - building : 0;
    totals_.idle_time += gap;
    totals_.active_span += std::max<Nanoseconds>(end - busy_until_ - building, 0);
    if (gap > totals_.longest_gap) {
        totals_.longest_gap = gap;
        totals_.after_longest_gap = command.kernel.empty()
                                        ? signature_of(command.call.slot).name
                                        : text::concat("kernel '", command.kernel, '\'');
    }
    busy_until_ = std::max(busy_until_, end);
    builds_when_busy_ = std::max(builds_when_busy_, pending.builds_before);
}

void ProcessTrace::add(const message::QueueUsed& queue) {
    if (timeline_) timeline_->add(queue);
    if (queue.clock == message::Clock::device) return;
    totals_.has_host_times = true;
    totals_.notes.insert(
        text::concat(queue.clock == message::Clock::host_without_timer
                         ? text::concat('\'', queue.device, "' has no profiling timer")
                         : "a queue was made without profiling",
                     ", so these are the host's times, with a wait after each command; a kernel's "
                     "first may include its compilation"));
}

void ProcessTrace::add(const message::Built& build) {
    add(build.call);
    if (build.fingerprint.empty() || fingerprints_.insert(build.fingerprint).second) return;
    const auto names = text::split(build.kernels, ";");
    Total& total =
        totals_.rebuilds[names.empty() ? ""
                                       : text::concat("kernel '", names[0],
                                                      names.size() > 1 ? "' and others" : "'")];
    total = {total.count + 1, total.time + build.call.end - build.call.begin};
}

void ProcessTrace::add(const message::MemoryInUse& memory) {
    totals_.peak_bytes = std::max(totals_.peak_bytes, memory.bytes);
    if (timeline_) timeline_->add(memory);
}

void ProcessTrace::add(const message::SightLost& loss) {
    if (std::exchange(totals_.sees_all, false))
        totals_.notes.insert("commands and memory may be missing, since the program has " +
                             loss.cause);
}

}  // namespace anycl::layers::report
