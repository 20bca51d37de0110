#include "array/memory/failure_tracker.hpp"

#include <algorithm>

#include <anycl/error.hpp>

#include "api/errors.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

/// An update comes each time the backlog doubles, which keeps its cost linear, but at least this
/// many commands apart.
constexpr std::size_t min_update_interval = 32;

[[noreturn]] void throw_failure(cl_int code) {
    throw Error("clWaitForEvents", CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                text::concat("the array depends on a command that failed with ",
                             api::error_name(code), ": ", api::explain_error(code)));
}

bool is_unreferenced(const std::shared_ptr<const Command>& command) {
    return command.use_count() == 1 && command->event().info<CL_EVENT_REFERENCE_COUNT>() == 1;
}

}  // namespace

cl_int failure_among(const Commands& commands) {
    const auto found =
        std::ranges::find_if(commands, [](const auto& command) { return command->outcome() < 0; });
    return found == commands.end() ? CL_SUCCESS : (*found)->outcome();
}

cl_int FailureTracker::Pending::outcome() const {
    if (const cl_int failure = failure_among(producers)) return failure;
    // A command lacks an event only while nothing but the device itself can fail it, and such a
    // failure also fails the next transfer.
    const cl_int status = command->has_event() ? command->event().status() : CL_COMPLETE;
    const auto is_pending = [](const auto& producer) { return producer->outcome() > CL_COMPLETE; };
    return status >= CL_COMPLETE && std::ranges::any_of(producers, is_pending) ? CL_QUEUED : status;
}

void FailureTracker::add(const std::shared_ptr<const Command>& command, Commands producers) {
    if (!command->has_event() && producers.empty()) {
        command->outcome_ = CL_COMPLETE;
        return;
    }
    if (!command->timeline()) user_commands_.push_back(command);
    pending_.push_back({command, std::move(producers)});
    if (pending_.size() >= next_update_) update();
}

void FailureTracker::update() {
    std::erase_if(tainted_, is_unreferenced);
    for (const auto& pending : pending_) {
        pending.command->outcome_ = pending.outcome();
        if (pending.command->has_event() && failure_among(pending.producers) != CL_SUCCESS)
            tainted_.push_back(pending.command);
    }
    std::erase_if(pending_,
                  [](const Pending& pending) { return pending.command->outcome() <= CL_COMPLETE; });
    std::erase_if(user_commands_,
                  [](const auto& command) { return command->outcome() <= CL_COMPLETE; });
    next_update_ = 2 * pending_.size() + tainted_.size() + min_update_interval;
}

bool FailureTracker::awaits_user_commands() {
    if (!user_commands_.empty() && user_commands_.back()->has_ended() &&
        user_commands_.front()->has_ended())
        update();
    return !user_commands_.empty();
}

void FailureTracker::require_success(const Commands& commands) {
    update();
    if (const cl_int failure = failure_among(commands)) throw_failure(failure);
}

void FailureTracker::require_success(WaitList events) {
    update();
    for (const auto& command : tainted_) {
        const auto is_its = [&](const Event& event) { return command->has_event(event); };
        if (std::ranges::any_of(events.events(), is_its)) throw_failure(command->outcome());
    }
}

}  // namespace anycl::engine
