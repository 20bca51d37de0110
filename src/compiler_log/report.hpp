// The logs of several compilers as one list of diagnostics, and that list as text.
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
    /// As the user knows it.
    std::string name;
    /// With LF line ends. Empty if it cannot be had.
    std::string text;
    /// How many lines the compiler saw before `text`, which stand for options.
    std::size_t prelude_lines = 0;
};

/// Finds the file of a Location.
using SourceLookup = std::function<SourceFile(const std::string& file)>;

/// Its locations name files as the user does, and `quoted_line` is the file's own where possible.
struct Diagnostic : Message {
    std::string_view hint;
    /// Indexes of the builds that gave it.
    std::vector<std::size_t> builds;
};

/// What some compilers said besides their diagnostics.
struct Remainder {
    std::vector<std::string> lines;
    std::vector<std::size_t> builds;
};

struct Report {
    std::vector<std::string> devices;
    /// Without duplicates. Each rejected build has at least one error.
    std::vector<Diagnostic> diagnostics;
    std::vector<Remainder> remainders;
};

Report analyse(const std::vector<Build>& builds, std::string_view options,
               const SourceLookup& lookup);

/// "kernel.cl:3:5".
std::string describe(const Location& location);

/// Paragraphs in the manner of rustc, safe on a terminal and without a final line break.
std::string render(const Report& report);

}  // namespace anycl::compiler_log
