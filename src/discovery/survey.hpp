// Runs discovery to learn what a program would see, without loading any driver into this process.
#pragma once

#include <string>
#include <vector>

#include "discovery/arrangement.hpp"
#include "discovery/host.hpp"

namespace anycl::discovery {

struct Survey {
    std::vector<Candidate> candidates;
    Arrangement arrangement;
    /// If the probe helper did not start, the reason. The listings are then incomplete.
    std::string helper_error;
};

Survey survey(const Host& host);

}  // namespace anycl::discovery
