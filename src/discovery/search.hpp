// The first half of discovery: reading files. It runs no driver's code.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/host.hpp"

namespace anycl::discovery {

inline constexpr std::size_t most_drivers = 256;

/// Every possible driver in order of precedence, those that the files already rule out included.
std::vector<Candidate> find_candidates(const Host& host);

/// The layers of .lay files and then of OPENCL_LAYERS. The last sees each call first.
std::vector<Candidate> find_layers(const Host& host);

}  // namespace anycl::discovery
