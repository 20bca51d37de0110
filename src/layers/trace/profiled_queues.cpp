#include "layers/trace/profiled_queues.hpp"

#include "layers/queries.hpp"

namespace anycl::layers::trace {
namespace {

constexpr cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;

std::vector<cl_queue_properties> copy_of_properties(const cl_queue_properties* list) {
    if (!list) return {};
    const auto* end = list;
    while (*end != 0) end += 2;
    return {list, end + 1};
}

/// Returns the flags in the list, which gains an entry for them if it has none.
cl_queue_properties& flags_in(std::vector<cl_queue_properties>& list) {
    if (list.empty()) list.push_back(0);
    for (std::size_t key = 0; list[key] != 0; key += 2) {
        if (list[key] == CL_QUEUE_PROPERTIES) return list[key + 1];
    }
    return list.insert(list.begin(), {CL_QUEUE_PROPERTIES, 0})[1];
}

/// Creates the queue with profiling. Returns false if it needs none, or the driver refuses.
bool create_with_profiling(Call& call) {
    Call changed = call;
    auto list = copy_of_properties(call.get<const cl_queue_properties*>(Role::properties));
    const Word flags = call.has(Role::flags) ? call.get(Role::flags) : flags_in(list);
    if (flags & (profiling | CL_QUEUE_ON_DEVICE)) return false;
    if (call.has(Role::flags)) {
        changed.set(Role::flags, flags | profiling);
    } else {
        flags_in(list) |= profiling;
        changed.set(Role::properties, list.data());
    }
    changed.forward();
    call.result = changed.result;
    return changed.succeeded();
}

/// Rusticl 22 and Oclgrind give times without profiling too, and a program may rely on that.
bool times_every_queue(cl_device_id device) {
    const auto name = platform_name_of(device);
    return name == "Oclgrind" || (name == "rusticl" && !has_timer(device));
}

}  // namespace

void ProfiledQueues::forward(Call& call, bool adds_profiling) {
    switch (call.slot) {
        case ANYCL_SLOT(clCreateCommandQueue):
        case ANYCL_SLOT(clCreateCommandQueueWithProperties): create(call, adds_profiling); break;
        case ANYCL_SLOT(clGetCommandQueueInfo): describe_queue(call); break;
        case ANYCL_SLOT(clSetCommandQueueProperty): change_queue(call); break;
        case ANYCL_SLOT(clGetEventProfilingInfo): describe_times(call); break;
        default: call.forward(); break;
    }
}

void ProfiledQueues::create(Call& call, bool adds_profiling) {
    const bool is_hidden = adds_profiling && create_with_profiling(call);
    if (!is_hidden) call.forward();
    const auto queue = from_word<cl_command_queue>(call.result);
    const bool gives_times_anyway = is_hidden && times_every_queue(device_of(queue));
    const std::scoped_lock lock(mutex_);
    if (is_hidden) {
        hidden_[queue] = {
            copy_of_properties(call.get<const cl_queue_properties*>(Role::properties)),
            gives_times_anyway};
    } else {
        hidden_.erase(queue);
    }
}

void ProfiledQueues::describe_queue(Call& call) {
    const auto queue = call.object<cl_command_queue>();
    const auto given = hidden_in(queue);
    if (given && call.get(Role::query) == CL_QUEUE_PROPERTIES_ARRAY) {
        // A driver from before OpenCL 3.0 refuses the query.
        std::size_t size = 0;
        if (below().clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &size) ==
            CL_SUCCESS) {
            call.answer(given->list.data(), given->list.size() * sizeof(cl_queue_properties));
            return;
        }
    }
    call.forward();
    auto* const flags = call.get<cl_command_queue_properties*>(Role::answer);
    if (given && flags && call.succeeded() && call.get(Role::query) == CL_QUEUE_PROPERTIES)
        *flags &= ~profiling;
}

void ProfiledQueues::describe_times(Call& call) {
    const auto event = call.object<cl_event>();
    const auto queue =
        info<cl_command_queue>(below().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
    const auto given = hidden_in(queue);
    if (given && !given->gives_times_anyway) {
        call.conclude(CL_PROFILING_INFO_NOT_AVAILABLE);
        return;
    }
    call.forward();
}

void ProfiledQueues::change_queue(Call& call) {
    const auto [queue, flags, enable, old_flags] = call.as(&api::Table::clSetCommandQueueProperty);
    const bool is_hidden = hidden_in(queue).has_value();
    if (is_hidden && !enable) call.set(Role::flags, flags & ~profiling);
    call.forward();
    call.set(Role::flags, flags);
    if (!is_hidden || !call.succeeded()) return;
    if (old_flags) *old_flags &= ~profiling;
    const std::scoped_lock lock(mutex_);
    if (enable && (flags & profiling)) hidden_.erase(queue);
}

std::optional<ProfiledQueues::AsCreated> ProfiledQueues::hidden_in(cl_command_queue queue) {
    const std::scoped_lock lock(mutex_);
    const auto found = hidden_.find(queue);
    return found == hidden_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace anycl::layers::trace
