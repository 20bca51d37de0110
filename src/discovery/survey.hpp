// What a program would see, learnt without loading any driver into this process.
#pragma once

#include <string>
#include <vector>

#include "discovery/arrangement.hpp"
#include "discovery/host.hpp"

namespace anycl::discovery {

struct Survey {
    std::vector<Candidate> candidates;
    Arrangement arrangement;
    /// Not empty if the probe helper did not start, so that the listings are incomplete.
    std::string helper_error;
};

Survey survey(const Host& host);

}  // namespace anycl::discovery
