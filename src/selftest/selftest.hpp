// The array engine's checks of a device, against values that the host computes. They run in the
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

/// The most telling come first.
std::vector<std::string> check_names();

struct Supervision {
    /// No step starts after it.
    Clock::time_point deadline;
    /// A step that takes longer counts as a hang.
    Clock::duration max_step_time;
    /// Told what is about to be computed: "x * 2".
    std::function<void(const std::string&)> on_step;
};

struct Result {
    enum class Outcome { passed, wrong_result, error, not_run };

    Outcome outcome = Outcome::passed;
    /// The wrong element, the error, or why the check was not run to its end.
    std::string detail = {};
};

/// Which of the engine's kernels a device gets.
struct Kernels {
    /// "cpu" or "gpu".
    std::string variant;
    /// Empty if kernels of this shape use none.
    std::string group_operations;
};

/// The checks share a queue, and so the kernels that have been built.
class Session {
public:
    explicit Session(Device device);

    /// It may run the trial of the group operations. Throws Error.
    Kernels kernels();
    /// `name` is one of check_names(). A check's data depends on nothing but its name.
    Result run(std::string_view name, const Supervision& supervision);

private:
    const Queue& queue();

    Device device_;
    Queue queue_;
};

}  // namespace anycl::selftest
