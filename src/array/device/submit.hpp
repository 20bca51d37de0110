// The one way in which commands on arrays reach a queue.
#pragma once

#include <initializer_list>
#include <span>

#include "array/device/state.hpp"
#include "runtime/pool.hpp"

namespace anycl::engine {

struct Use {
    Storage* storage = nullptr;
    Access access = Access::read;
};
inline Use reading(const Array& array) { return {array.storage().get(), Access::read}; }
/// For a command that may also read the array, or leave some of its elements as they are.
inline Use writing(const Array& array) { return {array.storage().get(), Access::write}; }
/// For a command that sets each element of the array.
Use overwriting(const Array& array);

/// The start of the array's memory, as an argument for a kernel of the user's.
Argument base_argument(const Array& array);

/// Holds the context's lock, and knows what the next command on some memory must wait for.
class Submission {
public:
    Submission(const Stream& stream, std::span<const Use> uses, std::span<const Event> after = {});

    /// Calls `enqueue(WaitList)`, and enters its command in the hazard tracker of its memory. If
    /// one that it depends on is known to have failed, the command fails without being enqueued.
    template <typename Enqueue>
    std::shared_ptr<const Command> run(const Enqueue& enqueue) {
        return failure_ == CL_SUCCESS ? record(enqueue(WaitList(wait_list_))) : record_skipped();
    }

private:
    void add_use(const Use& use);
    std::shared_ptr<const Command> record(Event event);
    std::shared_ptr<const Command> record_skipped();

    const Stream& stream_;
    ContextState& context_state_;
    std::span<const Use> uses_;
    std::unique_lock<std::recursive_mutex> lock_;
    Commands hazards_;
    std::vector<Event> wait_list_;
    Commands sources_;
    cl_int failure_ = CL_SUCCESS;
};

/// Calls `enqueue(WaitList)`, which returns its command's Event and must not block. If the device
/// is out of memory, it is called once more after the pool is emptied.
template <typename Enqueue>
std::shared_ptr<const Command> submit(const Stream& stream, std::span<const Use> uses,
                                      std::span<const Event> after, const Enqueue& enqueue) {
    for (bool has_reclaimed = false;; has_reclaimed = true) {
        try {
            return Submission(stream, uses, after).run(enqueue);
        } catch (const Error& error) {
            if (has_reclaimed || !runtime::is_out_of_memory(error.code())) throw;
        }
        reclaim_memory(stream);
    }
}

/// An argument of launch(): reading(array), writing(array), or whatever a Kernel takes.
/// For an array the kernel gets the start of the memory, so pass the offset too.
struct LaunchArg {
    LaunchArg(Use array) : use(array), argument(nullptr) {}
    template <KernelArgument Value>
        requires(!std::derived_from<Value, Array> && !std::same_as<Value, Use>)
    LaunchArg(const Value& value) : argument(value) {}

    Use use;
    Argument argument;
};

/// As many as the smallest parameter space of OpenCL 1.1 has room for.
inline constexpr std::size_t max_kernel_args = 128;

/// Runs `groups` work-groups of `group` work-items each, a power of two. It may take several
/// launches, so unless its range is always small a kernel uses anycl_global_id() and
/// anycl_group_id(), and never asks for the size of the range.
std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                      std::int64_t groups, std::int64_t group,
                                      std::span<const LaunchArg> arguments,
                                      std::span<const Event> after = {});
inline std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                             std::int64_t groups, std::int64_t group,
                                             std::initializer_list<LaunchArg> arguments) {
    return launch(stream, kernel, groups, group, std::span(arguments.begin(), arguments.size()));
}

/// The event of a launch, for a caller that hands it out.
Event event_for_user(const Stream& stream, const Command& command);

/// Waits for what would hold up a transfer of the array. Unlike the transfer, this can be
/// interrupted.
void wait_until_readable(const Array& array);

/// Makes the array fail if one of the events does, for a result whose commands waited for them in
/// a way that the engine did not see.
void depend_on(const Array& array, std::span<const Event> events);

/// Pooled bytes for an algorithm's own use, whatever allocator the user has chosen.
Array scratch(const Placement& placement, std::int64_t count, DType dtype);

constexpr std::int64_t divide_up(std::int64_t total, std::int64_t part) {
    return (total + part - 1) / part;
}

}  // namespace anycl::engine
