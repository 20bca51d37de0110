#include <algorithm>
#include <set>

#include "compiler_log/report.hpp"
#include "text/encoding.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::compiler_log {
namespace {

constexpr std::size_t most_diagnostics = 100;
constexpr std::size_t most_notes = 8;
/// How many bytes of a long line are shown on each side of the caret.
constexpr std::size_t reach = 100;

std::string shown(std::string_view source) {
    return text::printable(text::replace_all(source, "\t", "    "));
}

/// Returns the width in a terminal's cells. East Asian scripts and emoji take two.
std::size_t width_of(std::string_view printable) {
    std::size_t width = 0;
    while (!printable.empty()) {
        const auto letter =
            printable.substr(0, std::max<std::size_t>(text::character_length(printable), 1));
        const bool wide = (letter >= "\xE2\xBA\x80" && letter < "\xEE") ||
                          (letter >= "\xEF\xBC\x81" && letter < "\xEF\xBD\xA1") || letter >= "\xF0";
        width += wide ? 2 : 1;
        printable.remove_prefix(letter.size());
    }
    return width;
}

std::size_t character_start(std::string_view line, std::size_t at) {
    if (at >= line.size()) return line.size();
    while (at > 0 && (line[at] & 0xC0) == 0x80) --at;
    return at;
}

std::string excerpt(const Diagnostic& diagnostic, const std::string& margin) {
    const std::string_view line = diagnostic.quoted_line;
    const auto column = diagnostic.location.column;
    const auto caret = character_start(line, column == 0 ? 0 : column - 1);
    const auto start = character_start(line, caret - std::min(caret, reach));
    const auto end = character_start(line, start + 2 * reach);
    const auto before = (start > 0 ? "..." : "") + shown(line.substr(start, caret - start));
    auto lines =
        text::concat('\n', margin, " |\n", diagnostic.location.line, " | ", before,
                     shown(line.substr(caret, end - caret)), end < line.size() ? "..." : "");
    if (column != 0)
        lines += text::concat('\n', margin, " | ", std::string(width_of(before), ' '), '^');
    return lines;
}

std::string devices_of(const Report& report, const std::vector<std::size_t>& builds) {
    if (builds.size() > 1 && builds.size() == report.devices.size()) return "every device";
    std::vector<std::string> names;
    names.reserve(builds.size());
    for (const auto build : builds) names.push_back(report.devices[build]);
    return text::printable(text::join(names, "; "));
}

std::string paragraph(const Report& report, const Diagnostic& diagnostic, bool with_hint) {
    const std::string margin(std::to_string(diagnostic.location.line).size(), ' ');
    auto lines = text::concat(name_of(diagnostic.severity), ": ", text::printable(diagnostic.text));
    const auto add = [&](std::string_view label, std::string_view words) {
        lines += text::concat('\n', margin, " = ", label, ": ", text::printable(words));
    };
    if (diagnostic.location.line != 0)
        lines += text::concat('\n', margin, "--> ", text::printable(describe(diagnostic.location)));
    if (!diagnostic.quoted_line.empty()) lines += excerpt(diagnostic, margin);
    const auto& notes = diagnostic.notes;
    for (std::size_t i = 0; i < std::min(notes.size(), most_notes); ++i) {
        const auto& [location, words] = notes[i];
        add("note", location.line == 0 ? words : text::concat(describe(location), ": ", words));
    }
    if (notes.size() > most_notes)
        add("note", text::concat(notes.size() - most_notes, " more in the build log"));
    add("on", devices_of(report, diagnostic.builds));
    if (with_hint) add("help", diagnostic.hint);
    return lines;
}

std::string paragraph(const Report& report, const Remainder& remainder) {
    auto lines = text::concat("note: also in the log of ", devices_of(report, remainder.builds));
    for (const auto& line : remainder.lines) lines += "\n  | " + shown(line);
    return lines;
}

}  // namespace

std::string describe(const Location& location) {
    auto place = text::concat(location.file, ':', location.line);
    return location.column == 0 ? place : text::concat(place, ':', location.column);
}

std::string render(const Report& report) {
    std::vector<const Diagnostic*> chosen;
    chosen.reserve(report.diagnostics.size());
    for (const Diagnostic& diagnostic : report.diagnostics) chosen.push_back(&diagnostic);
    // Errors come first, so that a flood of warnings cannot hide them.
    std::ranges::stable_sort(chosen, {}, &Diagnostic::severity);
    chosen.resize(std::min(chosen.size(), most_diagnostics));

    std::vector<std::string> paragraphs;
    std::set<std::string_view> given_hints{""};
    for (const Diagnostic* diagnostic : chosen) {
        const bool hint_is_new = given_hints.insert(diagnostic->hint).second;
        paragraphs.push_back(paragraph(report, *diagnostic, hint_is_new));
    }
    if (const auto rest = report.diagnostics.size() - chosen.size(); rest > 0)
        paragraphs.push_back(text::concat("note: ", rest, " more in the build log"));
    for (const auto& remainder : report.remainders)
        paragraphs.push_back(paragraph(report, remainder));
    return text::join(paragraphs, "\n\n");
}

}  // namespace anycl::compiler_log
