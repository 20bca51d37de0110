// Converts the dynamic linker's failures into facts.
#pragma once

#include <vector>

#include "binary/binary.hpp"
#include "doctor/facts.hpp"
#include "os/linker_trace.hpp"

namespace anycl::doctor {

/// Returns the problems that stop the graph's root from loading or working, without those of the
/// host program. A better copy is also sought in the conda environments of the root and of
/// `environment`.
std::vector<LinkProblem> link_problems(const binary::Graph& graph,
                                       const os::Environment& environment = {});

/// Returns a copy of `name` beside `library` or in a neighbouring folder, where vendors often
/// install a dependency, or "" if there is none.
std::string copy_near(const std::string& library, const std::string& name);

/// Returns the libraries that `driver` failed to dlopen(), except those that are known to be
/// optional.
std::vector<LinkProblem> run_time_problems(const std::string& driver,
                                           const std::vector<os::FailedOpen>& failed,
                                           const Strings& loaded);

}  // namespace anycl::doctor
