// Finds out which commands failed, or used the results of one that did.
//
// OpenCL leaves it to the driver what becomes of a command that waits for a failed one: it may fail
// too, run all the same, or never start. A later read returns whatever the memory holds. So the
// engine itself tracks each command's producers, which are the commands that produced its inputs,
// until they have all ended.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "array/memory/hazard_tracker.hpp"

namespace anycl::engine {

/// The context's mutex guards this class.
class FailureTracker {
public:
    /// `producers` are the commands whose results `command` uses. They must have been added
    /// earlier.
    void add(const std::shared_ptr<const Command>& command, Commands producers = {});
    /// Sets the outcome of each command whose outcome can be known by now.
    void update();
    /// Calls update(), and throws if one of the commands is known to have failed.
    void require_success(const Commands& commands);
    /// Does the same for the commands behind these events, but only for failures that the driver
    /// did not propagate.
    void require_success(WaitList events);
    /// Whether a command of the user's that was added has yet to end. Once none has, each command
    /// that depends on a failed one has its outcome.
    bool awaits_user_commands();

private:
    struct Pending {
        std::shared_ptr<const Command> command;
        Commands producers;

        cl_int outcome() const;
    };

    /// These are in submission order, so a producer precedes the commands that depend on it.
    std::vector<Pending> pending_;
    std::size_t next_update_ = 0;
    /// These are the commands of the user's among the pending ones.
    Commands user_commands_;
    /// These commands ran on the results of a failed one. Each stays while anybody holds its event.
    Commands tainted_;
};

/// Returns the error code of the first command that is known to have failed, or CL_SUCCESS.
cl_int failure_among(const Commands& commands);

}  // namespace anycl::engine
