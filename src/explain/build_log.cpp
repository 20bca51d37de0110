// Finds an OpenCL compiler's first diagnostic among the other lines of a log.
#include <algorithm>

#include "compiler_log/hints.hpp"
#include "compiler_log/parse.hpp"
#include "explain/readers.hpp"
#include "text/strings.hpp"

namespace anycl::explain {
namespace {

using compiler_log::Message;

/// "12:30:45: error" would otherwise parse as a file, a line and a column.
bool starts_with_time(std::string_view line) {
    return line.size() > 8 && line[2] == ':' && line[5] == ':' &&
           text::parse<int>(line.substr(0, 2)).has_value();
}

/// A C compiler's messages look the same, so the file must be a kernel's or its header.
bool is_about_kernel(const Message& message, bool is_build_log) {
    const auto& [file, line, column] = message.location;
    if (line == 0) return false;
    return file.empty() || file.ends_with(".cl") || file.ends_with(".ocl") ||
           (is_build_log && (file.ends_with(".h") || file.ends_with('>')));
}

/// A program may have put a prefix of its own, such as "Build log: ", before the compiler's
/// message.
std::optional<Message> diagnostic_in(std::string_view line, bool is_build_log) {
    while (!line.empty()) {
        const auto messages = compiler_log::parse(line).messages;
        if (!messages.empty() && !starts_with_time(line) &&
            is_about_kernel(messages.front(), is_build_log))
            return messages.front();
        const auto end = std::min(line.find(": "), line.find("] "));
        line = end == std::string_view::npos ? "" : line.substr(end + 2);
    }
    return std::nullopt;
}

SymptomMatch match_of(const Message& message, Span span) {
    const bool is_error = message.severity == compiler_log::Severity::error;
    SymptomMatch hit{.symptom = table().find(is_error ? "build-error" : "build-warning"),
                     .span = span};
    if (const auto hint = compiler_log::hint_for(message.text); !hint.empty())
        hit.details.push_back(text::concat("help: ", hint));
    return hit;
}

}  // namespace

SymptomMatches read_build_log(const Search& search) {
    // The parser is meant for a compiler's lines, and is slow on long ones of other kinds.
    constexpr std::size_t longest_line = 400;
    constexpr int most_lines = 1000;

    const bool is_build_log = search.contains(table().words.at("build log"));
    SymptomMatches warning;
    int tried = 0;
    for (auto rest = search.input().text(); !rest.empty() && tried < most_lines;) {
        auto line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        line = text::trim(line).substr(0, longest_line);
        const bool is_wanted =
            text::contains(line, "error") || (warning.empty() && text::contains(line, "warning"));
        if (!is_wanted) continue;
        ++tried;
        const auto message = diagnostic_in(line, is_build_log);
        if (!message || message->severity == compiler_log::Severity::note) continue;
        auto hit = match_of(*message, search.input().span_of(line));
        if (message->severity == compiler_log::Severity::error) return {std::move(hit)};
        if (warning.empty()) warning.push_back(std::move(hit));
    }
    return warning;
}

}  // namespace anycl::explain
