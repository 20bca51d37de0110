// Checks the array engine on a device against values that the host computes. The checks run in the
// calling process, so the caller must be ready for a driver that crashes or hangs.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <anycl/queue.hpp>

namespace anycl::selftest {

using Clock = std::chrono::steady_clock;

/// Returns the checks' names, with the most informative first.
std::vector<std::string> check_names();

struct Supervision {
    /// No step starts after this time.
    Clock::time_point deadline;
    /// A step that takes longer counts as a hang.
    Clock::duration max_step_time;
    /// This callback is told what is about to be computed, such as "x * 2".
    std::function<void(const std::string&)> on_step;
};

struct Result {
    enum class Outcome { passed, wrong_result, error, not_run };

    Outcome outcome = Outcome::passed;
    /// This describes the wrong element, the error, or why the check was not run to its end.
    std::string detail = {};
};

/// This says which of the engine's kernels a device gets.
struct Kernels {
    /// The kernel variant is "cpu" or "gpu".
    std::string variant;
    /// This is empty if the variant uses no group operations.
    std::string group_operations;
};

/// The checks of a session share a queue, and so the kernels that have been built.
class Session {
public:
    explicit Session(Device device);

    /// This may run the trial of the group operations, and may throw Error.
    Kernels kernels();
    /// `name` is one of check_names(). A check's data depends on nothing but its name.
    Result run(std::string_view name, const Supervision& supervision);

private:
    const Queue& queue();

    Device device_;
    Queue queue_;
};

}  // namespace anycl::selftest
