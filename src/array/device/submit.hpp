// Every command on arrays reaches its queue through these functions, which order it after its
// hazards.
#pragma once

#include <bit>
#include <initializer_list>
#include <span>
#include <string_view>

#include "array/device/state.hpp"
#include "runtime/pool.hpp"

namespace anycl::engine {

struct Use {
    Storage* storage = nullptr;
    Access access = Access::read;
};
inline Use reading(const Array& array) { return {array.storage().get(), Access::read}; }
/// Describes a command that may also read the array, or leave some of its elements unchanged.
inline Use writing(const Array& array) { return {array.storage().get(), Access::write}; }
/// Describes a command that sets every element of the array.
Use overwriting(const Array& array);

/// Returns the start of the array's memory, as an argument for a user's kernel.
Argument base_argument(const Array& array);

/// Enqueues the pending ops that the next command on some memory must follow. Then it holds the
/// context's locks, and that command's wait list.
class Submission {
public:
    Submission(const Stream& stream, std::span<const Use> uses, std::span<const Event> after = {});

    /// Calls `enqueue(WaitList)`, and records its command in the hazard trackers of its memory. If
    /// one of its producers is known to have failed, the command fails without being enqueued.
    template <typename Enqueue>
    std::shared_ptr<const Command> run(const Enqueue& enqueue) {
        return failure_ == CL_SUCCESS ? record(enqueue(WaitList(wait_list_))) : record_skipped();
    }

private:
    void prepare(const Use& use) const;
    void add_use(const Use& use);
    std::shared_ptr<const Command> record(Event event);
    std::shared_ptr<const Command> record_skipped();

    const Stream& stream_;
    ContextState& context_state_;
    std::span<const Use> uses_;
    PendingWork::Lock pending_lock_;
    std::unique_lock<std::recursive_mutex> lock_;
    Commands hazards_;
    std::vector<Event> wait_list_;
    Commands producers_;
    cl_int failure_ = CL_SUCCESS;
};

/// The context's two locks, in their order.
struct StorageLock {
    void unlock() {
        context.unlock();
        pending.reset();
    }

    std::unique_ptr<PendingWork::Lock> pending;
    std::unique_lock<std::recursive_mutex> context;
};

/// Enqueues the pending ops that must precede the access, and locks the storage's hazard trackers.
StorageLock lock_for(Storage& storage, Access access);
/// Does the same before a command of the user's is recorded as a write to the storage.
StorageLock lock_for_user_command(Storage& storage);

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

/// An argument of launch() is reading(array), writing(array), or whatever a Kernel takes. For an
/// array the kernel gets the start of the memory, so pass the offset too.
struct LaunchArg {
    LaunchArg(Use array) : use(array), argument(nullptr) {}
    template <KernelArgument Value>
        requires(!std::derived_from<Value, Array> && !std::same_as<Value, Use>)
    LaunchArg(const Value& value) : argument(value) {}

    Use use;
    Argument argument;
};

/// This many arguments fit the smallest parameter space that OpenCL 1.1 allows.
inline constexpr std::size_t max_kernel_args = 128;

/// Runs `groups` work-groups of `group` work-items each, which is a power of two. A large range
/// takes several launches, so unless its range is always small, a kernel must use anycl_global_id()
/// and anycl_group_id(), and never ask for the global size. A trace shows a `label` in place of the
/// kernel's name.
std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                      std::int64_t groups, std::int64_t group,
                                      std::span<const LaunchArg> arguments,
                                      std::span<const Event> after = {},
                                      std::string_view label = {});
inline std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                             std::int64_t groups, std::int64_t group,
                                             std::initializer_list<LaunchArg> arguments) {
    return launch(stream, kernel, groups, group, std::span(arguments.begin(), arguments.size()));
}

/// Returns a launch's event for the user. Later launches in the context then get events too.
Event event_for_user(const Stream& stream, const Command& command);

/// Waits for the commands that would hold up a transfer of the array. Unlike the transfer, this
/// wait can be interrupted.
void wait_until_readable(const Array& array);

/// Makes the array fail if one of the events does. It is for a result whose commands waited for the
/// events in a way that the engine did not see.
void depend_on(const Array& array, std::span<const Event> events);

/// Returns a temporary vector from the pool, whatever allocator the user has chosen.
Array scratch(const Placement& placement, std::int64_t count, DType dtype);

constexpr std::int64_t divide_up(std::int64_t total, std::int64_t part) {
    return (total + part - 1) / part;
}

/// Returns the least power of two that is not below the number.
constexpr std::int64_t bit_ceil(std::int64_t number) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(number)));
}

}  // namespace anycl::engine
