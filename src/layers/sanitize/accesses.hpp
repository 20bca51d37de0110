// What each command does to memory, and what is remembered of that for each allocation.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "layers/messages.hpp"
#include "layers/sanitize/kernel_facts.hpp"
#include "layers/sanitize/ordering.hpp"
#include "layers/transfer.hpp"

namespace anycl::layers::sanitize {

/// A command, as findings name it.
struct Command {
    const Signature* function = nullptr;
    std::shared_ptr<const KernelFacts> kernel;
    std::uint32_t queue = 0;
    PlaceId place = 0;

    /// Returns a text such as "kernel 'axpy'" or "clEnqueueReadBuffer".
    std::string title() const { return kernel ? kernel->title() : function->name; }
};

/// One command's use of one allocation.
struct Use {
    Command command;
    Extent extent;
    Certainty writes = Certainty::never;
    /// It surely needs what is there before it.
    bool reads_first = false;
    /// A kernel may pass by all its loads and stores.
    bool may_not_happen = false;

    /// The remaining members are for a launch.
    std::size_t argument = 0;
    /// Launches that differ in these may divide a buffer between them.
    std::array<std::uint64_t, 3> global_offset{};
    std::array<std::uint64_t, 3> global_size{};
    std::size_t arguments_hash = 0;
    /// Each work-item uses only the element at its own id.
    bool is_elementwise = false;

    /// Returns a text such as "kernel 'axpy' writes it as argument 'y', on queue 2".
    message::Evidence describe() const;
};

struct PendingUse {
    Use use;
    Stamp stamp;
};

struct Mapping {
    Use use;
    std::uint64_t pointer = 0;
};

/// A buffer with its sub-buffers, an image, or all of the host's memory.
struct Allocation {
    std::string title;
    PlaceId created = 0;
    /// The uses that a later command may still race with.
    std::vector<PendingUse> pending;
    /// The ends of the ranges that may have been written, by their starts. No two touch.
    std::map<std::uint64_t, std::uint64_t> written;
    std::vector<Mapping> mappings;

    /// Returns a text such as "buffer 3 was created".
    message::Evidence describe() const { return {title + " was created", created}; }
};

struct Access {
    std::shared_ptr<Allocation> allocation;
    Use use;
};

/// Returns a finding with the kernel and the argument of `use`, and with that as its first
/// evidence.
message::Found finding_about(const Use& use, FindingId id, std::string summary, std::string fix);

struct State;

/// Returns what a command does to memory. For a launch, that is what the kernel's source tells. The
/// lock must be held.
std::vector<Access> accesses_of(const Call& call, const Transfer& transfer, const Command& command,
                                const State& state);

}  // namespace anycl::layers::sanitize
