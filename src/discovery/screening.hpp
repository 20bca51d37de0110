// The second half of discovery: deciding, from probes, which candidates a program may load.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/trial.hpp"

namespace anycl::discovery {

/// Fills in each candidate's listing, and drops those that fail alone, those that are unregistered
/// and add nothing, and those that fail beside better ones.
void screen(std::vector<Candidate>& candidates, const Probe& probe);

/// Drops the candidate for a fault at loading or listing.
void drop_for(Candidate& candidate, const Fault& fault);

}  // namespace anycl::discovery
