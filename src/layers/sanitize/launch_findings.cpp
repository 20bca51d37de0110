// Words the findings on a launch that has ended. The lock is held throughout.
#include <algorithm>

#include "api/errors.hpp"
#include "layers/sanitize/launches.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

/// A write may leave some of an element's bytes as they were.
void round_to_elements(Damage& damage, std::size_t element_size, std::size_t buffer_size) {
    if (element_size == 0 || buffer_size % element_size != 0) return;
    const auto size = static_cast<std::int64_t>(element_size);
    const auto floor = [size](std::int64_t offset) {
        return offset - (offset % size + size) % size;
    };
    damage.begin = floor(damage.begin);
    damage.end = floor(damage.end + size - 1);
}

std::string describe_damage(const Damage& damage, std::int64_t size) {
    const auto reach = damage.begin < 0 ? -damage.begin : damage.end - size;
    return text::concat(damage.reaches_edge ? "at least " : "up to ",
                        text::counted(static_cast<std::size_t>(reach), "byte"),
                        damage.begin < 0 ? " before the start" : " past the end");
}

message::Found describe_overrun(const Command& command, const Launch::Checked& checked,
                                Damage damage) {
    const auto& [argument, extent] = damage.begin < 0 ? checked.first : checked.last;
    const auto size = static_cast<std::size_t>(extent.end - extent.begin);
    damage.begin -= static_cast<std::int64_t>(extent.begin);
    damage.end -= static_cast<std::int64_t>(extent.begin);
    round_to_elements(damage, command.kernel->parameters[argument].pointee_size, size);

    auto found =
        finding_about({.command = command, .writes = Certainty::surely, .argument = argument},
                      FindingId::buffer_overrun,
                      text::concat(command.title(), " wrote ",
                                   describe_damage(damage, static_cast<std::int64_t>(size)), " of ",
                                   command.kernel->argument_title(argument)),
                      "check the index against the buffer's length, or enlarge the buffer; "
                      "sanitize --exact shows the line");
    found.evidence.push_back(
        {text::concat("the ", size == checked.buffer.size ? "" : "sub-", "buffer has ",
                      text::counted(size, "byte"), ", and those at offsets ", damage.begin, " to ",
                      damage.end - 1, " were hit")});
    found.evidence.push_back(checked.allocation->describe());
    found.offset = damage.begin;
    found.variety = damage.begin < 0 ? "before" : "past";
    return found;
}

}  // namespace

void Launches::report_overruns(const Launch& launch) {
    constexpr std::size_t per_check = GuardZones::buffers_per_check;
    for (std::size_t position = 0; position < launch.checked.size(); ++position) {
        const Launch::Checked& checked = launch.checked[position];
        const Receipt& receipt = launch.guard_zones->receipt(launch.receipts[position / per_check]);
        if (receipt[0] != launch.announcement.ticket) {
            state_.reporter.leave_unchecked("overruns in launches whose check the driver refused");
            return;
        }
        for (const Damage& damage :
             GuardZones::damage_in(receipt, position % per_check, checked.buffer)) {
            auto found = describe_overrun(launch.command, checked, damage);
            if (!state_.sees_all)
                found.evidence.push_back(
                    {"a command that an extension enqueued earlier may be to blame instead"});
            state_.reporter.send(found);
        }
    }
}

void Launches::report_death(const Launch& launch, cl_int error) {
    Context* context = context_of(*launch.queue);
    if (context && std::exchange(context->has_died, true)) return;
    message::Found found{
        .id = FindingId::queue_died,
        .summary = text::concat("queue ", launch.command.queue, " died while ",
                                launch.command.title(), " was running"),
        .evidence = {{"it is the first kernel that did not end, and was launched",
                      launch.command.place},
                     {text::concat("waiting for it gives ", api::error_name(error),
                                   "; the context's later failures are not listed")}},
        .fix =
            "look for an access far out of bounds, which sanitize --exact finds, or for a kernel "
            "that runs too long",
        .kernel = launch.command.kernel->name};
    std::vector<const Queue*> listed{launch.queue.get()};
    for (const auto& other : pending_) {
        if (context_of(*other->queue) != context ||
            std::ranges::count(listed, other->queue.get()) > 0)
            continue;
        listed.push_back(other->queue.get());
        found.evidence.push_back(
            {text::concat(other->command.title(), " may have been running too, on queue ",
                          other->command.queue),
             other->command.place});
    }
    state_.reporter.send(found);
}

}  // namespace anycl::layers::sanitize
