// The linker's troubles as facts.
#pragma once

#include <vector>

#include "binary/binary.hpp"
#include "doctor/facts.hpp"
#include "os/linker_trace.hpp"

namespace anycl::doctor {

/// What stops the graph's root from loading or working. The host's own troubles are left out.
std::vector<LinkProblem> link_problems(const binary::Graph& graph);

/// Libraries that `driver` opened in vain, less those that drivers are known to do without.
std::vector<LinkProblem> run_time_problems(const std::string& driver,
                                           const std::vector<os::FailedOpen>& failed,
                                           const Strings& loaded);

}  // namespace anycl::doctor
