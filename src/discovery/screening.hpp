// The second half of discovery, which probes the candidates to decide which a program may load.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/probe_request.hpp"

namespace anycl::discovery {

/// Fills in each candidate's listing. It drops the drivers that fail alone, those that are
/// unregistered and add no device, and those that conflict with better ones.
void screen(std::vector<Candidate>& candidates, const Probe& probe);

/// Drops the candidate because of a fault while its driver was loaded or listed.
void drop_for(Candidate& candidate, const Fault& fault);

}  // namespace anycl::discovery
