// Finds host memory that changes while a write from it is under way.
//
// The memory is hashed when the write is enqueued, and again when the program first learns that it
// has ended. Until then the program must leave it alone, however fast the driver really was.
#pragma once

#include <map>
#include <vector>

#include "layers/sanitize/accesses.hpp"
#include "layers/sanitize/reporter.hpp"

namespace anycl::layers::sanitize {

class HostWatch {
public:
    explicit HostWatch(Reporter& reporter) : reporter_(reporter) {}

    /// Starts to watch the source of a write. The target of a read can be watched only while a user
    /// event holds that read.
    void watch(const Use& transfer, std::shared_ptr<const Step> step);
    bool is_idle() const { return watches_.empty(); }
    /// Checks the writes that the host has seen end.
    void check_observed(const Ordering& ordering);

    /// A command is about to be enqueued that may change this memory. Watches on it end now.
    void yield_to_command(const Extent& extent);
    /// That command has been enqueued.
    void add_writer(const Extent& extent, std::shared_ptr<const Step> step);

    /// Memory that kernels can reach is not watched.
    void share(const void* owner, const Extent& extent) { shared_[owner] = extent; }
    void unshare(const void* owner) { shared_.erase(owner); }
    /// Ends all watching, since `cause` may change any host memory.
    void stop(std::string_view cause);

private:
    struct Watch {
        Use transfer;
        std::shared_ptr<const Step> step;
        std::size_t hash = 0;
    };
    struct Writer {
        Extent extent;
        std::shared_ptr<const Step> step;
    };

    void check(const Watch& watch);

    Reporter& reporter_;
    std::vector<Watch> watches_;
    std::vector<Writer> writers_;
    std::map<const void*, Extent> shared_;
    std::string why_stopped_;
};

}  // namespace anycl::layers::sanitize
