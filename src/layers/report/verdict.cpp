#include "layers/report/verdict.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "text/strings.hpp"

namespace anycl::layers::report {
namespace {

/// Without --verbose, the text has no more places than this for the leaks.
constexpr std::size_t shown_leak_places = 4;

std::size_t count_errors(const Verdict& verdict) {
    return std::ranges::count(verdict.findings, Severity::error, &Finding::severity);
}

std::set<std::string> unchecked_in(const Verdict& verdict) {
    return verdict.processes > 0 ? verdict.unchecked
                                 : std::set{text::concat("anything, since ", nothing_seen)};
}

}  // namespace

bool Verdict::ok() const { return count_errors(*this) == 0; }

void Verdict::add(Finding finding) {
    const auto identity = [](const Finding& of) { return std::tie(of.id, of.summary, of.place); };
    if (const auto same = std::ranges::find(findings, identity(finding), identity);
        same != findings.end()) {
        same->count += finding.count;
        return;
    }
    const auto rank = [](const Finding& of) { return std::pair(of.severity, of.id); };
    const auto position = std::ranges::upper_bound(findings, rank(finding), {}, rank);
    findings.insert(position, std::move(finding));
}

std::string to_text(const Verdict& verdict, text::Painter paint, const std::string& command,
                    bool verbose) {
    std::string report;
    for (Finding finding : verdict.findings) {
        if (finding.id == FindingId::object_leak && !verbose &&
            finding.evidence.size() > shown_leak_places) {
            finding.evidence.resize(shown_leak_places);
            finding.evidence.emplace_back("--verbose lists more");
        }
        report += to_text(finding, paint) + '\n';
    }
    for (const auto& sentence : unchecked_in(verdict))
        report += paint(text::Style::dim, "Not checked: " + sentence + '.') + '\n';
    if (!verdict.abrupt_end.empty())
        report += paint(text::Style::warning, "Note: " + verdict.abrupt_end + '.') + '\n';
    const auto launches =
        fmt::format("{} launch{}", verdict.launches, verdict.launches == 1 ? "" : "es");
    if (verdict.ok())
        return report + fmt::format("anycl sanitize found no fault, in a run of {}.\n", launches);
    return report + fmt::format("anycl sanitize found {}, in a run of {}. More: {} explain {}\n",
                                text::counted(count_errors(verdict), "fault"), launches, command,
                                name_of(verdict.findings.front().id));
}

Json to_json(const Verdict& verdict) {
    return {{"schema", 1},
            {"anycl_version", ANYCL_VERSION},
            {"ok", verdict.ok()},
            {"launches", verdict.launches},
            {"findings", to_json(verdict.findings)},
            {"unchecked", unchecked_in(verdict)}};
}

}  // namespace anycl::layers::report
