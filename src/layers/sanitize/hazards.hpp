// The checks of one command against earlier ones on the same memory. Each takes the accesses of a
// command that has just got its place in the order, and records them for later commands.
#pragma once

#include <span>

#include "layers/sanitize/accesses.hpp"
#include "layers/sanitize/reporter.hpp"

namespace anycl::layers::sanitize {

void check_races(std::span<const Access> accesses, const Step& step, Reporter& reporter);

/// `mapped_pointer` is the result of a map, or the argument of an unmap.
void check_mappings(std::span<const Access> accesses, std::uint64_t mapped_pointer,
                    Reporter& reporter);

void check_contents(std::span<const Access> accesses, Reporter& reporter);
void mark_written(Allocation& allocation, const Extent& extent);

}  // namespace anycl::layers::sanitize
