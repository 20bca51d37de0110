// Caches the verdicts of probes, so that a program's start costs no child process.
//
// A file is named after the request and holds a few transcripts. Each has a checksum of all that
// decided it: the drivers and every library that they loaded, the variables that they read, the
// library search path, the device nodes, the process's limits and the boot. A file that is damaged,
// another user's or of another format is a miss.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "discovery/probe_request.hpp"
#include "os/environment.hpp"

namespace anycl::discovery {

class VerdictCache {
public:
    using Time = std::chrono::system_clock::time_point;

    static constexpr std::chrono::seconds failure_lifetime{60};
    static constexpr std::size_t most_files = 256;

    /// `environment` is the helper's. If `cache_folder` is empty, nothing is cached. An object
    /// serves one start-up: it reads the clock once, and looks at each library once.
    VerdictCache(const std::string& cache_folder, os::Environment environment,
                 Time now = std::chrono::system_clock::now());

    std::optional<Verdict> find(const ProbeRequest& request) const;
    void store(const ProbeRequest& request, const std::vector<Record>& transcript) const;
    void clear() const;

private:
    const std::string& identity_of(const std::string& path) const;
    std::string path_of(const ProbeRequest& request) const;
    std::string conditions_of(const ProbeRequest& request, const Verdict& verdict) const;
    std::vector<Record> read_entries(const ProbeRequest& request) const;
    void evict() const;

    std::string folder_;
    os::Environment environment_;
    std::int64_t now_;
    std::string machine_;
    std::string limits_;
    mutable std::map<std::string, std::string> identities_;
};

}  // namespace anycl::discovery
