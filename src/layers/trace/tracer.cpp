#include "layers/trace/tracer.hpp"

#include "dispatch/layers.hpp"
#include "layers/call_text.hpp"
#include "layers/extensions.hpp"
#include "layers/queries.hpp"
#include "layers/transfer.hpp"
#include "text/strings.hpp"

namespace anycl::layers::trace {
namespace {

/// A name for this thread's next launch. It is plain data, as calls may come while a thread ends.
thread_local std::array<char, 128> launch_label{};

void CL_API_CALL label_launch(const char* name, std::size_t length) {
    launch_label = {};
    std::string_view(name, length).copy(launch_label.data(), launch_label.size() - 1);
    // A Python program that profiles itself may be traced as well.
    if (void* next = below().clGetExtensionFunctionAddress(dispatch::label_function))
        reinterpret_cast<dispatch::LabelFunction>(next)(name, length);
}

std::string take_launch_name(cl_kernel kernel) {
    if (launch_label[0] == '\0') return name_of(kernel);
    return std::exchange(launch_label, {}).data();
}

std::uint32_t thread_number() {
    static constinit std::atomic<std::uint32_t> threads{0};
    thread_local const std::uint32_t number = ++threads;
    return number;
}

/// The event that this thread has just found unfinished, and its further polls of that.
struct Polling {
    cl_event event = nullptr;
    Nanoseconds last_end = 0;
    message::Called repeats;
};
thread_local constinit Polling polling;

/// With a longer pause between two polls, the host may be at work.
constexpr Nanoseconds longest_polling_pause = 200'000;

bool asks_for_status(const Call& call) {
    return call.slot == ANYCL_SLOT(clGetEventInfo) &&
           call.get(Role::query) == CL_EVENT_COMMAND_EXECUTION_STATUS;
}

bool asks_for_label(const Call& call) {
    const auto* name = call.get<const char*>(Role::function_name);
    return name && std::string_view(name) == dispatch::label_function;
}

}  // namespace

void Tracer::intercept(Call& call) {
    if (is_paused_) {
        queues_.forward(call, false);
        return;
    }
    if (asks_for_label(call)) {
        call.result = to_word(&label_launch);
        return;
    }
    const Action action = call.action();
    const message::Called called{
        .slot = static_cast<std::uint32_t>(call.slot),
        .thread = thread_number(),
        .blocks = action == Action::wait || call.get(Role::blocking) != CL_FALSE,
        .begin = now()};
    const bool polls_again = asks_for_status(call) && call.object<cl_event>() == polling.event &&
                             called.begin - polling.last_end < longest_polling_pause;
    if (!polls_again) end_polling();
    if (asks_for_status(call)) {
        trace_poll(call, called, polls_again);
    } else if (is_command(action) && action != Action::marker && action != Action::barrier) {
        trace_command(call, called);
    } else {
        trace_other(call, called);
    }
    if (logs_calls_) sink_.send(message::Logged{describe(call)});
}

void Tracer::pause() {
    is_paused_ = true;
    timer_.forget();
    memory_.forget();
}

void Tracer::trace_command(Call& call, message::Called called) {
    cl_event own_event = nullptr;
    auto* const programs_event = call.get<cl_event*>(Role::event);
    if (!programs_event) call.set(Role::event, &own_event);
    call.forward();
    call.set(Role::event, programs_event);
    called.end = now();
    called.error = call.error;
    if (!call.succeeded()) {
        launch_label = {};
        sink_.send(called);
        return;
    }

    message::Enqueued enqueued{called};
    if (call.action() == Action::launch) {
        enqueued.kernel = take_launch_name(call.object<cl_kernel>());
    } else if (is_transfer(call.action())) {
        enqueued.bytes = transfer_in(call).bytes;
    }
    if (programs_event) below().clRetainEvent(own_event = *programs_event);
    timer_.follow(call.object<cl_command_queue>(), own_event, std::move(enqueued));
}

void Tracer::trace_poll(Call& call, message::Called called, bool is_repeat) {
    call.forward();
    called.end = now();
    called.error = call.error;
    if (!is_repeat || !call.succeeded()) {
        sink_.send(called);
    } else {
        if (polling.repeats.polls == 0) polling.repeats = called;
        polling.repeats.end = called.end;
        ++polling.repeats.polls;
    }
    polling.event = call.object<cl_event>();
    polling.last_end = called.end;
    const auto* status = call.get<const cl_int*>(Role::answer);
    if (call.succeeded() && (!status || *status > CL_COMPLETE)) return;
    end_polling();
    timer_.collect();
}

void Tracer::end_polling() {
    if (!polling.event) return;
    auto repeats = std::exchange(polling, {}).repeats;
    repeats.blocks = true;
    if (repeats.polls > 0) sink_.send(repeats);
}

void Tracer::trace_other(Call& call, message::Called called) {
    if (call.slot == ANYCL_SLOT(clFinish)) timer_.collect_most(call.object<cl_command_queue>());
    memory_.before(call);
    if (call.has(Role::function_name)) {
        look_up(call);
    } else {
        queues_.forward(call, true);
    }
    called.end = now();
    called.error = call.error;

    if (call.action() == Action::build && call.succeeded()) {
        sink_.send(fingerprints_.describe_build(call, called));
    } else {
        sink_.send(called);
    }
    if (call.succeeded()) {
        fingerprints_.note(call);
        memory_.after(call);
    }
    timer_.note(call);
}

void Tracer::look_up(Call& call) {
    if (auto cause = forward_lookup(call); !cause.empty())
        sink_.send(message::SightLost{std::move(cause)});
}

}  // namespace anycl::layers::trace
