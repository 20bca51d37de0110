// The part of run_all() that is the same on every system.
#pragma once

#include <algorithm>
#include <list>

#include "os/process.hpp"

namespace anycl::os {

/// Collects what a child prints, and tracks how long it has made no progress.
class MonitoredChild {
public:
    Completion completion;

protected:
    explicit MonitoredChild(const Command& command) : command_(command) {}

    void collect(const std::string& output, const std::string& new_errors, Seconds elapsed) {
        constexpr std::size_t output_limit = 16 << 20;
        constexpr std::size_t errors_limit = 1 << 20;
        waited_ += elapsed;
        if (is_starting() && !output.empty()) waited_ = {};
        completion.output.append(output, 0, output_limit - completion.output.size());
        if (!output.empty() && command_.on_output && command_.on_output(completion.output)) {
            waited_ = {};
        }
        auto& errors = completion.errors.append(new_errors);
        if (errors.size() > errors_limit) errors.erase(0, errors.size() - errors_limit);
    }

    bool is_out_of_time() const {
        return waited_ >= (is_starting() ? command_.start_timeout : command_.timeout);
    }

private:
    bool is_starting() const {
        return completion.output.empty() && command_.start_timeout > command_.timeout;
    }

    const Command& command_;
    Seconds waited_{};
};

/// Runs the commands to their end. `Child` is a MonitoredChild that starts its command, and has
/// is_running() and advance(elapsed). `wait` must return when one of the running children may have
/// output or have ended, or after a moment.
template <typename Child, typename Wait>
std::vector<Completion> monitor_children(const std::vector<Command>& commands, Wait wait) {
    using Clock = std::chrono::steady_clock;
    // Each child takes three of the host's descriptors, and Windows can wait for 64 at most.
    constexpr std::size_t most_running = 64;
    std::list<Child> children;
    std::vector<Child*> running;
    for (auto last = Clock::now();;) {
        while (children.size() < commands.size() && running.size() < most_running) {
            Child& child = children.emplace_back(commands[children.size()]);
            if (child.is_running()) running.push_back(&child);
        }
        if (running.empty()) break;
        wait(running);
        // A long gap means that the job was suspended, which is not the child's fault.
        const auto now = Clock::now();
        const auto elapsed = std::min(Seconds(now - last), Seconds(0.5));
        last = now;
        for (Child* child : running) child->advance(elapsed);
        std::erase_if(running, [](const Child* child) { return !child->is_running(); });
    }
    std::vector<Completion> completions;
    completions.reserve(children.size());
    for (Child& child : children) completions.push_back(std::move(child.completion));
    return completions;
}

}  // namespace anycl::os
