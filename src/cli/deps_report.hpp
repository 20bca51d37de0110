// The output formats of `anycl deps`.
#pragma once

#include <optional>
#include <string>

#include "binary/binary.hpp"
#include "cli/terminal.hpp"

namespace anycl::cli {

std::string dependency_tree(const binary::Graph& graph);
/// Describes the problems, and says whether the file would load. Commands should be suggested only
/// for files of this machine.
std::string dependency_problems(const binary::Graph& graph, bool suggest_commands);
/// Returns what to do about a problem, or an empty string.
std::string remedy_for(const binary::Graph& graph, const binary::Problem& problem,
                       bool suggest_commands);
Json dependency_json(const binary::Graph& graph);
std::string dependency_dot(const binary::Graph& graph);

/// Returns the version of OpenCL that introduced this function, such as "1.2".
std::optional<std::string> opencl_version_of(const std::string& symbol);
/// Returns a label such as "delayed", or "" for an ordinary dependency.
std::string_view remark_on(binary::Need::Kind kind);

}  // namespace anycl::cli
