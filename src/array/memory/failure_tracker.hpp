// Finds out which commands failed, or computed with the results of one that did.
//
// OpenCL leaves it to the driver what becomes of a command that waits for a failed one: it may fail
// too, run all the same, or never start. And a later read gives whatever the memory holds. So the
// engine itself follows each command's sources until they have all ended.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "array/memory/hazard_tracker.hpp"

namespace anycl::engine {

/// The context's mutex guards it.
class FailureTracker {
public:
    /// `sources` are the commands whose results it uses. They were added earlier.
    void add(const std::shared_ptr<const Command>& command, Commands sources = {});
    /// Sets the outcome of each command for which it can be known by now.
    void update();
    /// Throws if one of the commands is known to have failed, after an update().
    void require_success(const Commands& commands);
    /// The same, by the commands' events. It knows only of failures that the driver did not notice.
    void require_success(WaitList events);

private:
    struct Pending {
        std::shared_ptr<const Command> command;
        Commands sources;

        cl_int outcome() const;
    };

    /// In the order of the calls, so a source precedes the commands that depend on it.
    std::vector<Pending> pending_;
    std::size_t next_update_ = 0;
    /// Commands that ran on the results of a failed one, for as long as anybody has their events.
    Commands tainted_;
};

/// The code of the first that is known to have failed, or CL_SUCCESS.
cl_int failure_among(const Commands& commands);

}  // namespace anycl::engine
