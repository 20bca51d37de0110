// A program from a seed. It knows which commands precede which, and gives each command just the
// events that it needs. The faulty twin leaves one out, so that exactly two transfers race.
#include <bitset>
#include <random>

#include "rig.hpp"

namespace subject {
namespace {

constexpr std::size_t usual_commands = 60, most_commands = 1024;
using CommandSet = std::bitset<most_commands>;

enum class Kind { write, read, blocking_read, fill, copy, set, increment, count };

struct Access {
    std::size_t buffer;
    Range range;
    bool writes;
};

struct Command {
    Kind kind;
    std::size_t queue;
    /// What a command writes comes last.
    std::vector<Access> accesses;
    /// Itself, and all that must have ended before it starts.
    CommandSet past;
    cl_event* event = nullptr;
    Values host, expected;

    bool is_transfer() const { return kind < Kind::set; }
};

bool conflict(const Command& one, const Command& other) {
    for (const Access& a : one.accesses) {
        for (const Access& b : other.accesses) {
            if (a.buffer == b.buffer && (a.writes || b.writes) &&
                a.range.start < b.range.start + b.range.count &&
                b.range.start < a.range.start + a.range.count)
                return true;
        }
    }
    return false;
}

class RandomProgram {
public:
    explicit RandomProgram(Rig& rig) : rig_(rig), random_(rig.number), owes_fault_(!rig.is_sound) {
        const auto offered =
            ask<cl_bitfield>(clGetDeviceInfo, rig.device, CL_DEVICE_QUEUE_PROPERTIES);
        for (int i = 0; i < 3; ++i) {
            const cl_bitfield wanted = below(3) == 0 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
            queues_.push_back({rig.queue(wanted & offered), (wanted & offered) == 0});
            buffers_.push_back(rig.buffer());
            contents_.emplace_back(length, 0);
            // A driver may bring the first contents to the device with the first command.
            download(queues_.back().handle, buffers_.back());
        }
        first_faulty_ = below(usual_commands);
    }

    void run() {
        while (commands_.size() < usual_commands || owes_fault_) {
            expect(commands_.size() < most_commands);
            add_command();
            if (below(8) == 0) wait_on_the_host();
        }
        for (const Queue& queue : queues_) finish(queue.handle);
        if (!rig_.is_sound) return;
        for (const Command& command : commands_) expect(command.host == command.expected);
        for (std::size_t i = 0; i < buffers_.size(); ++i)
            expect(download(queues_[0].handle, buffers_[i]) == contents_[i]);
    }

private:
    struct Queue {
        cl_command_queue handle;
        bool is_in_order;
        CommandSet past;
    };

    std::size_t below(std::size_t limit) { return random_() % limit; }

    Command draw_command() {
        const auto kind = static_cast<Kind>(below(static_cast<std::size_t>(Kind::count)));
        Command command{kind, below(queues_.size())};
        const std::size_t target = below(3);
        const std::size_t source = (target + 1 + below(2)) % 3;
        const std::size_t count = command.is_transfer() ? 128 * (1 + below(4)) : length;
        const auto range = [&] { return Range{128 * below((length - count) / 128 + 1), count}; };
        if (kind == Kind::copy || kind == Kind::increment)
            command.accesses.push_back({source, range(), false});
        const bool writes = kind != Kind::read && kind != Kind::blocking_read;
        command.accesses.push_back({target, range(), writes});
        return command;
    }

    /// Only a race of two transfers is plain without knowing what the kernels touch.
    std::vector<cl_event> wait_list_for(Command& command) {
        std::vector<cl_event> list;
        for (std::size_t i = commands_.size(); i-- > 0;) {
            const Command& earlier = commands_[i];
            if (command.past[i] || !conflict(command, earlier)) continue;
            if (owes_fault_ && commands_.size() >= first_faulty_ && command.is_transfer() &&
                earlier.is_transfer()) {
                owes_fault_ = false;
                continue;
            }
            list.push_back(*earlier.event);
            command.past |= earlier.past;
        }
        return list;
    }

    void add_command() {
        Command drawn = draw_command();
        Queue& queue = queues_[drawn.queue];
        drawn.past = queue.is_in_order ? ended_ | queue.past : ended_;
        drawn.event = rig_.event();
        const Order order{wait_list_for(drawn), drawn.event};
        drawn.past.set(commands_.size());
        queue.past |= drawn.past;
        Command& command = commands_.emplace_back(std::move(drawn));
        enqueue(command, queue.handle, order);
        check(clFlush(queue.handle));
        simulate(command);
        if (command.kind == Kind::blocking_read) ended_ |= command.past;
    }

    cl_int latest_value() const { return static_cast<cl_int>(100 * commands_.size()); }

    void enqueue(Command& command, cl_command_queue queue, const Order& order) {
        const Range from = command.accesses.front().range;
        const Range to = command.accesses.back().range;
        cl_mem source = buffers_[command.accesses.front().buffer];
        cl_mem target = buffers_[command.accesses.back().buffer];
        command.host = command.expected = Values(to.count, latest_value());
        switch (command.kind) {
            case Kind::write: write(queue, target, command.host.data(), order, to); break;
            case Kind::read: read(queue, source, command.host.data(), order, from); break;
            case Kind::blocking_read: command.host = download(queue, source, order, from); break;
            case Kind::fill: fill(queue, target, latest_value(), order, to); break;
            case Kind::set: launch(queue, rig_.kernel("set", target, latest_value()), order); break;
            case Kind::copy:
                check(clEnqueueCopyBuffer(queue, source, target, from.offset(), to.offset(),
                                          to.size(), order.count(), order.list(), order.done));
                break;
            default: launch(queue, rig_.kernel("increment", source, target), order);
        }
    }

    void simulate(Command& command) {
        const Access& from = command.accesses.front();
        const Access& to = command.accesses.back();
        const cl_int* source = &contents_[from.buffer][from.range.start];
        cl_int* target =
            to.writes ? &contents_[to.buffer][to.range.start] : command.expected.data();
        for (std::size_t i = 0; i < to.range.count; ++i)
            target[i] =
                from.writes ? latest_value() : source[i] + (command.kind == Kind::increment);
    }

    void wait_on_the_host() {
        const Command& command = commands_[below(commands_.size())];
        if (below(2) == 0) {
            check(clWaitForEvents(1, command.event));
            ended_ |= command.past;
        } else {
            finish(queues_[command.queue].handle);
            ended_ |= queues_[command.queue].past;
        }
    }

    Rig& rig_;
    std::mt19937 random_;
    bool owes_fault_;
    std::size_t first_faulty_ = 0;
    std::vector<Queue> queues_;
    std::vector<cl_mem> buffers_;
    std::vector<Values> contents_;
    std::deque<Command> commands_;
    /// The commands that the host has waited for.
    CommandSet ended_;
};

}  // namespace

Scenarios random_programs() {
    return {{"random", [](Rig& rig) { RandomProgram(rig).run(); }}};
}

}  // namespace subject
