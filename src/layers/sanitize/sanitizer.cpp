#include "layers/sanitize/sanitizer.hpp"

#include <cstring>

#include "dispatch/plain_number.hpp"
#include "layers/extensions.hpp"
#include "layers/sanitize/failed_calls.hpp"

namespace anycl::layers::sanitize {

Sanitizer::Sanitizer(Sink& sink, std::span<Receipt> receipts, const std::string& log_folder)
    : state_(sink),
      exact_log_(log_folder.empty() ? nullptr
                                    : std::make_unique<OclgrindLog>(log_folder, state_.reporter)),
      buffers_(state_),
      creator_(state_, buffers_, receipts),
      lifetimes_(state_, buffers_),
      launches_(state_, exact_log_.get()),
      commands_(state_, launches_) {}

void Sanitizer::intercept(Call& call) {
    const auto operands = lifetimes_.check_operands(call);
    const PlaceId place = is_command(call.action()) ? state_.places.current() : 0;
    dispatch(call, place);
    if (call.succeeded() && !operands.are_all_known) {
        const std::scoped_lock lock(state_.mutex);
        state_.lose_sight("used an object that it did not make through anycl");
    } else if (!call.succeeded() && !operands.is_any_gone) {
        report_failure(call, place);
    }
}

void Sanitizer::dispatch(Call& call, PlaceId place) {
    const Action action = call.action();
    if (is_command(action)) {
        commands_.enqueue(call, place);
    } else if (action == Action::wait) {
        commands_.wait(call);
    } else if (action == Action::retain || action == Action::release) {
        // The program may end without another call that would show what its last kernels did.
        if (call.object<cl_command_queue>() || call.object<cl_context>())
            launches_.collect(Launches::Wait::observed);
        lifetimes_.count_reference(call);
    } else if (action == Action::create || call.slot == ANYCL_SLOT(clLinkProgram)) {
        if (exact_log_ && call.signature().result.kind == ObjectKind::context)
            exact_log_->begin_context();
        creator_.create(call);
    } else {
        dispatch_by_function(call);
    }
}

void Sanitizer::dispatch_by_function(Call& call) {
    switch (call.slot) {
        case ANYCL_SLOT(clCompileProgram):
        case ANYCL_SLOT(clBuildProgram): build(call); break;
        case ANYCL_SLOT(clGetExtensionFunctionAddress):
        case ANYCL_SLOT(clGetExtensionFunctionAddressForPlatform): look_up(call); break;
        case ANYCL_SLOT(clSetKernelArg):
        case ANYCL_SLOT(clSetKernelArgSVMPointer): set_argument(call); break;
        case ANYCL_SLOT(clGetMemObjectInfo): buffers_.describe(call); break;
        case ANYCL_SLOT(clGetEventInfo):
        case ANYCL_SLOT(clGetEventProfilingInfo): commands_.query_event(call); break;
        case ANYCL_SLOT(clSetUserEventStatus): commands_.set_user_event(call); break;
        case ANYCL_SLOT(clSetCommandQueueProperty): commands_.change_queue(call); break;
        case ANYCL_SLOT(clSetEventCallback): lifetimes_.set_callback(call); break;
        case ANYCL_SLOT(clSetMemObjectDestructorCallback):
            lifetimes_.set_destructor_callback(call);
            break;
        default: call.forward();
    }
}

void Sanitizer::build(Call& call) {
    if (const auto program = state_.find<Program>(call.object<cl_program>()))
        program->facts->note_build(call.get<const char*>(Role::options));
    call.forward();
}

void Sanitizer::look_up(Call& call) {
    const auto cause = forward_lookup(call);
    const std::scoped_lock lock(state_.mutex);
    if (!cause.empty()) state_.lose_sight(cause);
}

void Sanitizer::set_argument(Call& call) {
    const auto index = call.get<cl_uint>(Role::argument_index);
    const auto size = call.get<std::size_t>(Role::size);
    const auto* value = call.get<const char*>(Role::argument_value);
    cl_mem handle = nullptr;
    if (value && size == sizeof handle) std::memcpy(static_cast<void*>(&handle), value, size);
    if (state_.find<Memory>(handle) && dispatch::is_plain_number(handle) &&
        !takes_memory(call.object<cl_kernel>(), index))
        handle = nullptr;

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
    if (is_released) lifetimes_.report_released(call, *memory, kernel.get(), index);
    call.forward();
    if (!kernel || !call.succeeded() || index >= kernel->arguments.size()) return;
    lock.lock();
    kernel->arguments[index] = {true, memory, value && !memory ? std::string(value, size) : ""};
}

void Sanitizer::report_failure(const Call& call, PlaceId place) {
    // Programs find out what a driver has by asking.
    const bool is_query = call.action() == Action::query;
    if (may_mean_dead_queue(call)) launches_.collect(Launches::Wait::all);
    if (is_query) return;

    std::unique_lock lock(state_.mutex);
    bool has_died = false;
    state_.registry.for_each_operand(call, [&has_died](const std::shared_ptr<Object>& object) {
        const Context* context = object ? context_of(*object) : nullptr;
        has_died = has_died || (context && context->has_died);
    });
    if (has_died) return;
    if (state_.has_cancelled && call.error == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) return;
    lock.unlock();
    state_.reporter.send(
        describe_failure(call, place != 0 ? place : state_.places.current(), state_));
}

}  // namespace anycl::layers::sanitize
