// The one way in which commands on arrays reach a queue.
#pragma once

#include <initializer_list>
#include <span>

#include "array/site.hpp"

namespace anycl::engine {

struct Use {
    Storage* storage = nullptr;
    Access access = Access::read;
};
inline Use reading(const Array& array) { return {array.storage().get(), Access::read}; }
/// It may read as well.
inline Use writing(const Array& array) { return {array.storage().get(), Access::write}; }

/// Holds the context's lock, and knows what the next command on some memory must wait for.
class Submission {
public:
    Submission(const Stream& stream, std::span<const Use> uses, std::span<const Event> after = {});

    WaitList wait_list() const { return wait_list_; }
    /// Enters the command in the history of its memory.
    std::shared_ptr<const Command> record(Event event) const;

private:
    const Stream& stream_;
    std::span<const Use> uses_;
    std::unique_lock<std::recursive_mutex> lock_;
    std::vector<Event> wait_list_;
};

/// Frees the memory that the pool holds, and says whether that may help against `error`.
bool make_room(const Stream& stream, const Error& error);

/// Calls `enqueue(WaitList)`, which returns its command's Event and must not block. If the device
/// is out of memory, it is called once more after the pool is emptied.
template <typename Enqueue>
std::shared_ptr<const Command> submit(const Stream& stream, std::span<const Use> uses,
                                      std::span<const Event> after, const Enqueue& enqueue) {
    const auto attempt = [&] {
        const Submission submission(stream, uses, after);
        return submission.record(enqueue(submission.wait_list()));
    };
    try {
        return attempt();
    } catch (const Error& error) {
        if (!make_room(stream, error)) throw;
    }
    return attempt();
}

/// An argument of launch(): reading(array), writing(array), or whatever a Kernel takes.
/// For an array the kernel gets the start of the memory, so pass the offset too.
struct Passed {
    Passed(Use array) : use(array), argument(nullptr) {}
    template <KernelArgument Value>
        requires(!std::derived_from<Value, Array> && !std::same_as<Value, Use>)
    Passed(const Value& value) : argument(value) {}

    Use use;
    Argument argument;
};

/// As many as the smallest parameter space of OpenCL 1.1 has room for.
inline constexpr std::size_t most_arguments = 128;

/// Runs `groups` work-groups of `group` work-items each.
std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                      std::int64_t groups, std::int64_t group,
                                      std::span<const Passed> arguments,
                                      std::span<const Event> after = {});
inline std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                             std::int64_t groups, std::int64_t group,
                                             std::initializer_list<Passed> arguments) {
    return launch(stream, kernel, groups, group, std::span(arguments.begin(), arguments.size()));
}

/// The event of a launch, for a caller that hands it out.
Event event_for_user(const Stream& stream, const Command& command);

/// Waits for what would hold up a transfer of the array. Unlike the transfer, this can be
/// interrupted.
void wait_for_turn(const Array& array);

/// Pooled bytes for an algorithm's own use, whatever allocator the user has chosen.
Array scratch(const Home& home, std::int64_t count, DType dtype);

constexpr std::int64_t divide_up(std::int64_t total, std::int64_t part) {
    return (total + part - 1) / part;
}

}  // namespace anycl::engine
