// Merges the logs of several compilers into one list of diagnostics, and renders it as text.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler_log/parse.hpp"

namespace anycl::compiler_log {

struct Build {
    std::string device;
    std::string log;
    bool rejected = false;
};

struct SourceFile {
    /// The file's name as the user knows it.
    std::string name;
    /// The text, with LF line ends, or empty if it cannot be read.
    std::string text;
    /// How many lines the compiler saw before `text`, which stand for options.
    std::size_t prelude_lines = 0;
};

/// Finds the file of a Location.
using SourceLookup = std::function<SourceFile(const std::string& file)>;

/// A message whose locations name files as the user does. Where possible, `quoted_line` comes from
/// the file itself.
struct Diagnostic : Message {
    std::string_view hint;
    /// The indices of the builds that gave the message.
    std::vector<std::size_t> builds;
};

/// The lines that some compilers printed besides their diagnostics.
struct Remainder {
    std::vector<std::string> lines;
    std::vector<std::size_t> builds;
};

struct Report {
    std::vector<std::string> devices;
    /// The diagnostics, without duplicates. Each rejected build has at least one error.
    std::vector<Diagnostic> diagnostics;
    std::vector<Remainder> remainders;
};

Report analyse(const std::vector<Build>& builds, std::string_view options,
               const SourceLookup& lookup);

/// Returns a text such as "kernel.cl:3:5".
std::string describe(const Location& location);

/// Renders the report in the manner of rustc, safe on a terminal and without a final line break.
std::string render(const Report& report);

}  // namespace anycl::compiler_log
