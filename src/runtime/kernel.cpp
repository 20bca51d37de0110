#include <cstdint>
#include <mutex>

#include <anycl/kernel.hpp>

#include "runtime/call.hpp"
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
    // In a child, the thread that holds the lock may be gone.
    runtime::refuse_after_fork("clSetKernelArg");
    const auto bits = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(kernel));
    return std::unique_lock(stripes[(bits * 0x9E3779B1U) >> 26].mutex);
}

Kind kind_of_parameter(const Kernel& kernel, cl_uint index) {
    const auto space = kernel.argument_info<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return Kind::local;
    // Drivers disagree on the address space of images and samplers.
    const std::string type = kernel.argument_info<CL_KERNEL_ARG_TYPE_NAME>(index);
    if (type == "sampler_t") return Kind::sampler;
    if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) return Kind::memory;
    return text::contains(type, "image") || type.ends_with('*') ? Kind::raw : Kind::value;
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

Kernel::Kernel(cl_kernel raw, Ownership ownership) : Handle(raw, ownership) {
    if (!raw) return;
    parameters_.assign(info<CL_KERNEL_NUM_ARGS>(), Kind::raw);
    for (cl_uint index = 0; index < parameters_.size(); ++index) {
        const auto kind = runtime::if_known([&] { return kind_of_parameter(*this, index); });
        if (!kind) break;
        parameters_[index] = *kind;
    }
}

Event Kernel::launch(const Queue& queue, const Range& range, std::span<const Argument> arguments,
                     WaitList after) const {
    const auto held = lock(raw());
    set_all_unlocked(arguments);
    return enqueue_unlocked(queue, range, after);
}

void Kernel::launch_without_event(const Queue& queue, const Range& range,
                                  std::span<const Argument> arguments, WaitList after) const {
    const auto held = lock(raw());
    set_all_unlocked(arguments);
    enqueue_unlocked(queue, range, after, false);
}

void Kernel::set_all_unlocked(std::span<const Argument> arguments) const {
    if (arguments.size() != parameters_.size()) {
        throw runtime::wrong_argument_count(*this, arguments.size());
    }
    for (cl_uint index = 0; index < arguments.size(); ++index)
        set_unlocked(index, arguments[index]);
}

void Kernel::set_argument(cl_uint index, const Argument& argument) const {
    const auto held = lock(raw());
    if (index >= parameters_.size()) {
        throw runtime::wrong_argument(*this, index, argument, Kind::raw, "clSetKernelArg",
                                      CL_INVALID_ARG_INDEX);
    }
    set_unlocked(index, argument);
}

Event Kernel::enqueue(const Queue& queue, const Range& range, WaitList after) const {
    const auto held = lock(raw());
    return enqueue_unlocked(queue, range, after);
}

void Kernel::set_unlocked(cl_uint index, const Argument& argument) const {
    const bool is_svm = argument.kind() == Kind::svm;
    cl_int code = CL_INVALID_ARG_VALUE;
    if (fits(argument.kind(), parameters_[index])) {
        code = is_svm
                   ? dispatch::calls.clSetKernelArgSVMPointer(raw(), index, argument.data())
                   : dispatch::calls.clSetKernelArg(raw(), index, argument.size(), argument.data());
    }
    if (code == CL_SUCCESS) return;
    throw runtime::wrong_argument(*this, index, argument, parameters_[index],
                                  is_svm ? "clSetKernelArgSVMPointer" : "clSetKernelArg", code);
}

Event Kernel::enqueue_unlocked(const Queue& queue, const Range& range, WaitList after,
                               bool wants_event) const {
    if (!dimensions_agree(range)) {
        throw runtime::launch_failure(*this, queue, range, CL_INVALID_WORK_DIMENSION);
    }
    const Extent& global = range.global_size();
    // Only drivers of OpenCL 2.1 and later accept an empty range.
    if (runtime::is_empty(global)) return queue.marker(after);
    if (runtime::is_empty(range.local_size())) {
        throw runtime::launch_failure(*this, queue, range, CL_INVALID_WORK_GROUP_SIZE);
    }

    runtime::note_launch(queue);
    cl_event event = nullptr;
    const cl_int code = dispatch::calls.clEnqueueNDRangeKernel(
        queue.raw(), raw(), global.dimensions(), range.global_offset().data(), global.data(),
        range.local_size().data(), after.size(), after.raw(), wants_event ? &event : nullptr);
    if (code != CL_SUCCESS) throw runtime::launch_failure(*this, queue, range, code);
    return {event, Ownership::adopt};
}

}  // namespace anycl
