#include "cli/explain.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "cli/exit_status.hpp"
#include "cli/input.hpp"
#include "cli/own_files.hpp"
#include "cli/terminal.hpp"
#include "doctor/report.hpp"
#include "explain/explain.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using explain::Match;

void print_finding(std::string_view id, bool as_json) {
    if (as_json) {
        print_json({{"schema", 1}, {"id", id}, {"explanation", doctor::explain(id)}});
    } else {
        print(text::concat(styled(Style::bold, id), "\n\n", doctor::explain(id), '\n'));
    }
}

/// Escapes, indents and wraps text for a terminal.
std::string paragraph(std::string_view words) {
    constexpr std::size_t width = 96;
    std::string lines;
    std::string line;
    for (const auto& word : text::split(styled(Style::plain, words), " ")) {
        if (!line.empty() && line.size() + word.size() > width) {
            lines += text::concat("   ", line, '\n');
            line.clear();
        }
        line += ' ' + word;
    }
    return text::concat(lines, "   ", line, '\n');
}

/// Returns the command to run next. The standalone command may have any name and path, which then
/// replace "anycl".
std::string next_step(const Match& match) {
    constexpr std::string_view name = "anycl";
    if (!match.next.starts_with(text::concat(name, ' '))) return match.next;
    return own_command() + match.next.substr(name.size());
}

std::string match_block(const Match& match) {
    auto block = styled(Style::bold, match.excerpt) + '\n';
    if (const auto* code = match.code)
        block +=
            paragraph(text::concat(code->name, " (", code->code, "): ", code->explanation, '.'));
    block += paragraph(match.meaning);
    for (const auto& detail : match.details) block += paragraph(detail);
    if (!match.findings.empty())
        block += paragraph("likely findings: " + text::join(match.findings, ", "));
    return block + text::concat("    ", styled(Style::bold, "next:"), ' ', next_step(match), '\n');
}

Json match_as_json(const Match& match) {
    Json code;
    if (match.code) {
        code = {{"name", match.code->name},
                {"number", match.code->code},
                {"meaning", match.code->explanation}};
    }
    return {{"excerpt", match.excerpt},   {"code", code},
            {"meaning", match.meaning},   {"details", match.details},
            {"findings", match.findings}, {"next", next_step(match)}};
}

void print_matches(const std::vector<Match>& matches, bool as_json) {
    if (as_json) {
        Json report{{"schema", 1}, {"known", !matches.empty()}, {"matches", Json::array()}};
        for (const auto& match : matches) report["matches"].push_back(match_as_json(match));
        print_json(report);
        return;
    }
    std::vector<std::string> blocks;
    for (const auto& match : matches) blocks.push_back(match_block(match));
    print(text::join(blocks, "\n"));
}

bool looks_like_id(std::string_view word) {
    return word.size() <= 40 && !word.starts_with('-') &&
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz-") == std::string_view::npos;
}

std::string why_unknown(const std::string& word) {
    if (word.empty())
        return "there is no text to explain; a program's errors reach a pipe only with 2>&1";
    if (!looks_like_id(word))
        return "this text is not one that anycl knows; " + own_command() +
               " doctor examines the machine itself";
    return text::concat("there is no finding '", word, "'; the ids are ",
                        text::join(finding_ids(), ", "));
}

}  // namespace

std::vector<std::string> finding_ids() {
    return {
#define ANYCL_FINDING(enumerator, name) name,
#include "doctor/findings.def"
#define ANYCL_FINDING(enumerator, name) name,
#include "layers/findings.def"
    };
}

int execute(const ExplainOptions& options) {
    const auto bytes = options.text == standard_input
                           ? read_named_input(options.text, explain::largest_text)
                           : options.text;
    if (bytes.size() > explain::largest_text)
        throw UsageError(text::concat("the text is larger than ", explain::largest_text, " bytes"));
    const auto word = text::lower(text::trim(text::decode(bytes).text));

    if (std::ranges::count(finding_ids(), word) > 0) {
        print_finding(word, options.json);
        return exit_ok;
    }
    const auto matches = explain::recognise(bytes);
    print_matches(matches, options.json);
    if (!matches.empty()) return exit_ok;
    print_error(why_unknown(word));
    return exit_fault_found;
}

}  // namespace anycl::cli
