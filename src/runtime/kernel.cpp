#include <algorithm>
#include <cstdint>
#include <mutex>
#include <stdexcept>

#include <anycl/kernel.hpp>

#include "runtime/argument_types.hpp"
#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/extent.hpp"
#include "runtime/launch_failure.hpp"
#include "runtime/unfinished_work.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

using Kind = Argument::Kind;

/// The lock belongs to the handle, so that all wrappers of one kernel share it. It is recursive
/// because a driver may run an event's callback, which may launch, inside an enqueue.
std::unique_lock<std::recursive_mutex> lock(cl_kernel kernel) {
    struct alignas(64) Stripe {
        std::recursive_mutex mutex;
    };
    static std::array<Stripe, 64> stripes;
    // In a forked child, the thread that holds the lock may be gone.
    runtime::refuse_after_fork("clSetKernelArg");
    const auto bits = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(kernel));
    return std::unique_lock(stripes[(bits * 0x9E3779B1U) >> 26].mutex);
}

detail::ParameterInfo query_parameter(const Kernel& kernel, cl_uint index) {
    const auto space = kernel.argument_info<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return {Kind::local};
    // Drivers disagree on the address space of images and samplers.
    const std::string type = kernel.argument_info<CL_KERNEL_ARG_TYPE_NAME>(index);
    if (type == "sampler_t") return {Kind::sampler};
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        const auto qualifiers = runtime::if_known(
            [&] { return kernel.argument_info<CL_KERNEL_ARG_TYPE_QUALIFIER>(index); });
        return {Kind::memory, runtime::number_type_named(type.substr(0, type.rfind('*'))),
                (qualifiers.value_or(0) & CL_KERNEL_ARG_TYPE_CONST) != 0};
    }
    if (text::contains(type, "image") || type.ends_with('*')) return {Kind::raw};
    return {Kind::value, runtime::number_type_named(type)};
}

/// A driver cannot tell a 64-bit number from a handle, and crashes on it.
bool fits(Kind given, Kind wanted) {
    return given == wanted || given == Kind::raw || wanted == Kind::raw ||
           (given == Kind::svm && wanted == Kind::memory) ||
           // A typedef hides that a parameter is a sampler.
           (given == Kind::sampler && wanted == Kind::value);
}

bool dimensions_agree(const Range& range) {
    const cl_uint dimensions = range.global_size().dimensions();
    const auto agrees = [&](const Extent& extent) {
        return extent.dimensions() == 0 || extent.dimensions() == dimensions;
    };
    return dimensions > 0 && agrees(range.local_size()) && agrees(range.global_offset());
}

}  // namespace

/// What the copies of a wrapper share.
struct Kernel::State {
    std::vector<detail::ParameterInfo> parameters;
    /// For each argument that is set to an array, that array's memory. The kernel's lock guards
    /// this.
    std::vector<std::weak_ptr<detail::OrderedMemory>> arrays;
};

Kernel::Kernel(cl_kernel raw, Ownership ownership) : Handle(raw, ownership) {
    if (!raw) return;
    state_ = std::make_shared<State>();
    const cl_uint count = info<CL_KERNEL_NUM_ARGS>();
    state_->parameters.resize(count);
    state_->arrays.resize(count);
    for (cl_uint index = 0; index < count; ++index) {
        const auto reported = runtime::if_known([&] { return query_parameter(*this, index); });
        if (!reported) break;
        state_->parameters[index] = *reported;
    }
}

std::size_t Kernel::argument_count() const { return state_ ? state_->parameters.size() : 0; }

const detail::ParameterInfo& Kernel::parameter(cl_uint index) const {
    if (index >= argument_count()) throw std::out_of_range("the kernel has no such parameter");
    return state_->parameters[index];
}

Kernel Kernel::clone() const {
    const auto held = lock(raw());
    Kernel copy(ANYCL_CALL(clCloneKernel).create(raw()), Ownership::adopt);
    *copy.state_ = *state_;
    return copy;
}

Event Kernel::launch(const Queue& queue, const Range& range, std::span<const Argument> arguments,
                     WaitList after) const {
    runtime::enqueue_deferred_work(runtime::handle_of(queue));
    const Arrays arrays = arrays_among(arguments);
    if (arrays.empty()) return set_and_enqueue(queue, range, arguments, after);
    return arrays.front().memory->enqueue_in_order(queue, arrays, after, [&](WaitList all) {
        return set_and_enqueue(queue, range, arguments, all);
    });
}

void Kernel::launch_without_event(const Queue& queue, const Range& range,
                                  std::span<const Argument> arguments, WaitList after) const {
    if (std::ranges::any_of(arguments, &Argument::array)) {
        launch(queue, range, arguments, after);
    } else {
        runtime::enqueue_deferred_work(runtime::handle_of(queue));
        set_and_enqueue(queue, range, arguments, after, false);
    }
}

/// Returns the arrays among the arguments, and warns of mismatched element types. A warning may run
/// the caller's code, so no lock may be held.
Kernel::Arrays Kernel::arrays_among(std::span<const Argument> arguments) const {
    Arrays arrays;
    for (cl_uint index = 0; index < std::min(arguments.size(), argument_count()); ++index) {
        if (!arguments[index].array()) continue;
        runtime::check_elements(*this, index, arguments[index].type());
        arrays.push_back({arguments[index].array()->shared_from_this(), parameter(index).is_const});
    }
    return arrays;
}

Event Kernel::set_and_enqueue(const Queue& queue, const Range& range,
                              std::span<const Argument> arguments, WaitList after,
                              bool wants_event) const {
    const auto held = lock(raw());
    if (arguments.size() != argument_count()) {
        throw runtime::wrong_argument_count(*this, arguments.size());
    }
    for (cl_uint index = 0; index < arguments.size(); ++index)
        set_unlocked(index, arguments[index]);
    return enqueue_unlocked(queue, range, after, wants_event);
}

void Kernel::set_argument(cl_uint index, const Argument& argument) const {
    if (index >= argument_count()) {
        throw runtime::wrong_argument(*this, index, argument, Kind::raw, "clSetKernelArg",
                                      CL_INVALID_ARG_INDEX);
    }
    if (argument.array()) runtime::check_elements(*this, index, argument.type());
    const auto held = lock(raw());
    set_unlocked(index, argument);
}

Event Kernel::enqueue(const Queue& queue, const Range& range, WaitList after) const {
    runtime::enqueue_deferred_work(runtime::handle_of(queue));
    auto held = lock(raw());
    Arrays arrays;
    for (cl_uint index = 0; index < argument_count(); ++index) {
        if (auto array = state_->arrays[index].lock())
            arrays.push_back({std::move(array), parameter(index).is_const});
    }
    if (arrays.empty()) return enqueue_unlocked(queue, range, after);
    // The arrays' lock always comes before a kernel's.
    held.unlock();
    return arrays.front().memory->enqueue_in_order(queue, arrays, after, [&](WaitList all) {
        const auto held_again = lock(raw());
        return enqueue_unlocked(queue, range, all);
    });
}

void Kernel::set_unlocked(cl_uint index, const Argument& given) const {
    const Kind wanted = state_->parameters[index].kind;
    runtime::NumberBytes storage;
    const bool is_number = given.kind() == Kind::value && given.type().is_known();
    const Argument argument = is_number && wanted == Kind::value
                                  ? runtime::converted(*this, index, given, storage)
                                  : given;
    const bool is_svm = argument.kind() == Kind::svm;
    cl_int code = CL_INVALID_ARG_VALUE;
    if (fits(argument.kind(), wanted)) {
        code = is_svm
                   ? dispatch::calls.clSetKernelArgSVMPointer(raw(), index, argument.data())
                   : dispatch::calls.clSetKernelArg(raw(), index, argument.size(), argument.data());
    }
    if (code != CL_SUCCESS) {
        throw runtime::wrong_argument(*this, index, argument, wanted,
                                      is_svm ? "clSetKernelArgSVMPointer" : "clSetKernelArg", code);
    }
    if (argument.array()) {
        state_->arrays[index] = argument.array()->weak_from_this();
    } else {
        state_->arrays[index].reset();
    }
}

Event Kernel::enqueue_unlocked(const Queue& queue, const Range& range, WaitList after,
                               bool wants_event) const {
    if (!dimensions_agree(range)) {
        throw runtime::launch_failure(*this, queue, range, CL_INVALID_WORK_DIMENSION);
    }
    const Extent& global = range.global_size();
    // Only drivers of OpenCL 2.1 and later accept an empty range.
    if (runtime::is_empty(global)) {
        const runtime::KeepDeferred under_the_kernels_lock;
        return queue.marker(after);
    }
    if (runtime::is_empty(range.local_size())) {
        throw runtime::launch_failure(*this, queue, range, CL_INVALID_WORK_GROUP_SIZE);
    }

    runtime::note_launch(queue);
    cl_event event = nullptr;
    runtime::note_enqueue(runtime::handle_of(queue));
    const cl_int code = dispatch::calls.clEnqueueNDRangeKernel(
        runtime::handle_of(queue), raw(), global.dimensions(), range.global_offset().data(),
        global.data(), range.local_size().data(), after.size(), after.raw(),
        wants_event ? &event : nullptr);
    if (code != CL_SUCCESS) throw runtime::launch_failure(*this, queue, range, code);
    return {event, Ownership::adopt};
}

}  // namespace anycl
