// Reads the build logs of all vendors.
#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::compiler_log {

enum class Severity { error, warning, note };

std::string_view name_of(Severity severity);

struct Location {
    /// The file's name. It is empty for the program's own source, whatever the compiler calls that.
    std::string file;
    /// The line and the column count from 1, the column in bytes. 0 means unknown.
    std::size_t line = 0;
    std::size_t column = 0;

    friend auto operator<=>(const Location&, const Location&) = default;
};

struct Remark {
    Location location;
    std::string text;
};

struct Message : Remark {
    Severity severity = Severity::error;
    /// The source line, if the compiler quotes it.
    std::string quoted_line;
    std::vector<Remark> notes;
};

struct ParsedLog {
    std::vector<Message> messages;
    /// The lines of no known form.
    std::vector<std::string> other_lines;
    /// The lines that only say that a build began, ended or failed, or that come with every build.
    std::vector<std::string> boilerplate;

    bool is_only_boilerplate() const { return messages.empty() && other_lines.empty(); }
};

ParsedLog parse(std::string_view log);

}  // namespace anycl::compiler_log
