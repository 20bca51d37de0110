// The first half of discovery, which reads folders, manifests and library headers. It runs no
// driver's code.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/host.hpp"

namespace anycl::discovery {

inline constexpr std::size_t most_drivers = 256;

/// Returns every possible driver in order of precedence, including those that their files already
/// rule out.
std::vector<Candidate> find_candidates(const Host& host);

/// Returns the layers of .lay files and then of OPENCL_LAYERS. The last layer sees each call first.
std::vector<Candidate> find_layers(const Host& host);

}  // namespace anycl::discovery
