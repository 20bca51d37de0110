// Decides which of the dropped drivers may have cost the program a GPU.
#pragma once

#include <string>
#include <vector>

#include "discovery/candidate.hpp"

namespace anycl::discovery {

/// Returns one printable line that names each such driver, what happened to it and `anycl doctor`.
/// The line is empty if there is no such driver. It is also empty if no device is left, because the
/// program then fails visibly.
std::string describe_lost_gpus(const std::vector<Candidate>& candidates);

}  // namespace anycl::discovery
