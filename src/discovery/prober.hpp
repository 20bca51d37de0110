// Runs probes: it tries drivers in child processes of the helper anycl-probe, in parallel.
#pragma once

#include <string>
#include <vector>

#include "discovery/host.hpp"
#include "discovery/probe_request.hpp"
#include "discovery/settings.hpp"
#include "discovery/verdict_cache.hpp"

namespace anycl::discovery {

class Prober {
public:
    explicit Prober(const Host& host);

    /// Returns one verdict for each request, from the cache if possible, and caches the new ones.
    std::vector<Verdict> probe(const std::vector<ProbeRequest>& requests) const;

    /// Clears the cache, so that every later probe runs afresh.
    void forget() const { cache_.clear(); }

    /// These return the helper's command line, for callers that run it themselves.
    os::Command command_for(const ProbeRequest& request) const;
    os::Command command_for(std::vector<std::string> helper_arguments) const;

private:
    Settings settings_;
    std::string helper_;
    std::vector<std::string> program_libraries_;
    os::Environment environment_;
    VerdictCache cache_;
};

}  // namespace anycl::discovery
