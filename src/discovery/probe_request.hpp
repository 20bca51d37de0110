#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "discovery/verdict.hpp"

namespace anycl::discovery {

/// One job for the probe helper.
struct ProbeRequest {
    /// The drivers, which one process loads and lists in this order.
    std::vector<std::string> libraries;
    /// If set, the index of the listed device on which the test kernel runs.
    std::optional<std::size_t> device;
    /// Whether the helper ends as a program does, through the drivers' exit handlers.
    bool through_exit = false;
    /// A probe that finds fewer devices than this has failed, and so is cached only briefly.
    std::size_t least_devices = 0;
    /// Whether even a success is cached only briefly, because another probe is compared with it.
    bool is_control = false;
};

/// A function that returns one verdict for each request.
using Probe = std::function<std::vector<Verdict>(const std::vector<ProbeRequest>&)>;

}  // namespace anycl::discovery
