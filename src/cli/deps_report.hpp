// The forms in which `anycl deps` shows a graph.
#pragma once

#include <optional>
#include <string>

#include "binary/binary.hpp"
#include "cli/terminal.hpp"

namespace anycl::cli {

std::string dependency_tree(const binary::Graph& graph);
/// Ends with the verdict. Commands are suggested only for files of this machine.
std::string dependency_problems(const binary::Graph& graph, bool suggest_commands);
Json dependency_json(const binary::Graph& graph);
std::string dependency_dot(const binary::Graph& graph);

/// The version of OpenCL that introduced this function, such as "1.2".
std::optional<std::string> opencl_version_of(const std::string& symbol);
/// "delayed"; empty for an ordinary dependency.
std::string_view remark_on(binary::Need::Kind kind);

}  // namespace anycl::cli
