#include "cli/check_report.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "cli/own_files.hpp"
#include "cli/terminal.hpp"
#include "discovery/settings.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using compiler_log::Severity;
using Result = DeviceCheck::Result;

std::string name_of(Result result) {
    return std::array{"accepts", "rejects", "crashes", "hangs", "unusable"}.at(
        static_cast<std::size_t>(result));
}

std::size_t count(const CheckReport& report, std::size_t build, Severity severity) {
    return std::ranges::count_if(report.logs.diagnostics, [&](const auto& diagnostic) {
        return diagnostic.severity == severity && std::ranges::count(diagnostic.builds, build) > 0;
    });
}

std::string details_of(const CheckReport& report, std::size_t build) {
    std::vector<std::string> parts;
    for (const auto severity : {Severity::error, Severity::warning}) {
        if (const auto number = count(report, build, severity); number > 0)
            parts.push_back(text::counted(number, name_of(severity)));
    }
    if (const auto& reason = report.devices[build].reason; !reason.empty()) parts.push_back(reason);
    return text::join(parts, ", ");
}

void print_diagnostics(const compiler_log::Report& logs) {
    const auto lines = render(logs);
    if (lines.empty()) return;
    for (std::size_t start = 0; start < lines.size();) {
        const auto line = lines.substr(start, lines.find('\n', start) - start);
        auto style = Style::plain;
        if (line.starts_with("error")) style = Style::bad;
        if (line.starts_with("warning")) style = Style::warning;
        print(styled(style, line) + '\n');
        start += line.size() + 1;
    }
    print("\n");
}

/// A driver that crashes or hangs leaves no build log, so its output is the only evidence.
void print_driver_failure(const DeviceCheck& device, const std::string& label) {
    if (device.result == Result::accepts || device.result == Result::rejects) return;
    print(styled(Style::bad, text::concat("error: ", label, ' ', device.reason)) + '\n');
    for (const auto& line : text::split(device.output, "\r\n"))
        print("  | " + text::printable(line) + '\n');
    print("  = help: " + own_command() + " doctor shows whether the device builds any kernel\n");
    if (device.result == Result::hangs) {
        print(text::concat("  = help: if the compiler is only slow, give it more seconds in ",
                           discovery::variable::probe_timeout, '\n'));
    }
    print("\n");
}

void print_table(const CheckReport& report) {
    using Row = std::array<std::string, 5>;
    std::vector<Row> rows{{"#", "Device", "Platform", "Result", ""}};
    for (std::size_t i = 0; i < report.devices.size(); ++i) {
        const auto& device = report.devices[i];
        rows.push_back({std::to_string(device.index), text::printable(device.name),
                        text::printable(device.platform), name_of(device.result),
                        details_of(report, i)});
    }
    std::array<std::size_t, 4> widths{};
    for (const Row& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i)
            widths[i] = std::max(widths[i], row[i].size() + 2);
    }
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < widths.size(); ++i)
            line += row[i] + std::string(widths[i] - row[i].size(), ' ');
        const auto verdict = row[3] == name_of(Result::accepts) ? Style::good : Style::bad;
        print(styled(&row == rows.data() ? Style::bold : verdict, text::trim(line + row[4])) +
              '\n');
    }
}

Json json_of(const compiler_log::Remark& remark) {
    const auto& [file, line, column] = remark.location;
    return {{"file", line == 0 ? Json() : Json(file)},
            {"line", line == 0 ? Json() : Json(line)},
            {"column", column == 0 ? Json() : Json(column)},
            {"message", remark.text}};
}

Json or_null(std::string_view words) { return words.empty() ? Json() : Json(words); }

Json json_of(const compiler_log::Diagnostic& diagnostic, const CheckReport& report) {
    Json entry{{"severity", name_of(diagnostic.severity)}};
    entry.update(json_of(diagnostic));
    entry["source_line"] = or_null(diagnostic.quoted_line);
    entry["hint"] = or_null(diagnostic.hint);
    entry["notes"] = Json::array();
    for (const auto& note : diagnostic.notes) entry["notes"].push_back(json_of(note));
    for (const auto build : diagnostic.builds)
        entry["devices"].push_back(report.devices[build].index);
    return entry;
}

}  // namespace

std::size_t CheckReport::accepted() const {
    return std::ranges::count(devices, Result::accepts, &DeviceCheck::result);
}

void print_as_text(const CheckReport& report) {
    print_diagnostics(report.logs);
    for (std::size_t i = 0; i < report.devices.size(); ++i)
        print_driver_failure(report.devices[i], report.logs.devices[i]);
    for (const auto& sentence : report.skipped)
        print(styled(Style::warning, "warning: not checked: " + sentence) + "\n\n");
    if (report.devices.empty()) return;
    print_table(report);
    print(text::concat('\n', text::printable(report.file), " builds on ", report.accepted(), " of ",
                       text::counted(report.devices.size(), "device"), ".\n"));
}

void print_as_json(const CheckReport& report) {
    auto devices = Json::array();
    for (const auto& device : report.devices) {
        devices.push_back({{"index", device.index},
                           {"name", device.name},
                           {"platform", device.platform},
                           {"result", name_of(device.result)},
                           {"reason", or_null(device.reason)},
                           {"log", device.log},
                           {"output", device.output}});
    }
    auto diagnostics = Json::array();
    for (const auto& diagnostic : report.logs.diagnostics)
        diagnostics.push_back(json_of(diagnostic, report));
    print_json({{"schema", 1},
                {"file", report.file},
                {"ok", report.passed()},
                {"devices", devices},
                {"diagnostics", diagnostics},
                {"skipped", report.skipped}});
}

}  // namespace anycl::cli
