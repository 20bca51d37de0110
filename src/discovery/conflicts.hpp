// Finds drivers that work alone but fail together in one process, and decides which to drop.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/probe_request.hpp"

namespace anycl::discovery {

/// Returns whether `left` stays when only one of the two drivers can. GPUs come first. Between
/// drivers of one kind of device, that of the active environment wins, and then the one with more
/// devices.
bool outranks(const Candidate& left, const Candidate& right);

/// Drops drivers until the rest load together, each with all its devices. The pointers must point
/// into one vector, whose order is the order of loading.
void resolve_conflicts(std::vector<Candidate*> group, const Probe& probe);

}  // namespace anycl::discovery
