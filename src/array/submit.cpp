#include "array/submit.hpp"

#include "array/errors.hpp"
#include "array/host.hpp"
#include "array/layout.hpp"
#include "array/small_list.hpp"
#include "runtime/pool.hpp"

namespace anycl::engine {

Submission::Submission(const Stream& stream, std::span<const Use> uses,
                       std::span<const Event> after)
    : stream_(stream), uses_(uses), lock_(stream.site().commons->lock()) {
    Commands hazards;
    for (const auto& [storage, access] : uses) {
        if (&storage->commons() != stream.site().commons.get()) {
            refuse(Fault::value,
                   "the arrays and the queue belong to different contexts; move the data through "
                   "the host");
        }
        storage->history().find_hazards(*stream.timeline(), access, hazards);
    }
    if (!hazards.empty()) wait_list_ = flushed_events(hazards);
    wait_list_.insert(wait_list_.end(), after.begin(), after.end());
}

std::shared_ptr<const Command> Submission::record(Event event) const {
    auto command = std::make_shared<const Command>(std::move(event), stream_.timeline());
    for (const auto& [storage, access] : uses_) storage->history().record(command, access);
    return command;
}

bool make_room(const Stream& stream, const Error& error) {
    if (!runtime::is_out_of_memory(error.code())) return false;
    {
        Commons& commons = *stream.site().commons;
        const auto lock = commons.lock();
        if (!commons.pool.free_held()) return false;
    }
    // The driver frees memory only once the commands that use it are done.
    host.run_slow([&] { stream.queue().finish(); });
    return true;
}

std::shared_ptr<const Command> launch(const Stream& stream, const Kernel& kernel,
                                      std::int64_t groups, std::int64_t group,
                                      std::span<const Passed> arguments,
                                      std::span<const Event> after) {
    SmallList<Use, most_arguments> uses;
    for (const Passed& passed : arguments) {
        if (passed.use.storage) uses.push_back(passed.use);
    }
    return submit(stream, uses, after, [&](WaitList wait_list) {
        SmallList<Argument, most_arguments> list;
        for (const auto& [use, argument] : arguments)
            list.push_back(use.storage ? use.storage->argument() : argument);
        const Range range = Range(groups * group).local(group);
        if (stream.site().commons->needs_events)
            return kernel.launch(stream.queue(), range, list, wait_list);
        kernel.launch_without_event(stream.queue(), range, list, wait_list);
        return Event();
    });
}

Event event_for_user(const Stream& stream, const Command& command) {
    Commons& commons = *stream.site().commons;
    const auto lock = commons.lock();
    commons.needs_events = true;
    return command.event();
}

void wait_for_turn(const Array& array) {
    const Stream& stream = stream_of(array.home());
    Commands hazards;
    auto lock = array.storage()->commons().lock();
    array.storage()->history().find_hazards(*stream.timeline(), Access::read, hazards);
    std::vector<Event> events = flushed_events(hazards);
    lock.unlock();
    if (stream.is_in_order()) events.push_back(stream.queue().marker());
    stream.queue().flush();
    if (!events.empty()) host.wait(events);
}

Array scratch(const Home& home, std::int64_t count, DType dtype) {
    const std::int64_t bytes = checked_size(count, dtype) * dtype.size();
    return {home, home.place().Place::allocate(bytes), count, dtype, 0, dtype.size()};
}

}  // namespace anycl::engine
