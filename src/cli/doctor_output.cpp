#include "cli/doctor_output.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "cli/doctor_selftests.hpp"
#include "cli/own_files.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using doctor::DeviceResult;
using doctor::Finding;
using doctor::Report;
using text::Painter;

/// PoCL's platform name is long and its version says more, so PoCL is shown as "PoCL 3.1".
std::string platform_of(const DeviceResult& device) {
    const auto at = device.platform_version.find("PoCL ");
    if (at == std::string::npos) return device.platform;
    return device.platform_version.substr(
        at, device.platform_version.find_first_not_of("0123456789.", at + 5) - at);
}

std::string device_line(const DeviceResult& device, Painter paint) {
    constexpr std::array types{"GPU", "accelerator", "CPU", "custom device"};
    return fmt::format(
        "{} {} {}   {}\n", device.works ? paint(Style::good, "✓") : paint(Style::bad, "✗"),
        paint(Style::bold, device.listing.name),
        paint(Style::plain, fmt::format("({}, {}{}{})", platform_of(device),
                                        types.at(static_cast<std::size_t>(device.listing.type)),
                                        device.is_direct ? ", direct driver" : "",
                                        device.is_set_aside ? ", set aside" : "")),
        paint(Style::dim, device.outcome));
}

std::string finding_block(const Finding& finding, Painter paint) {
    return text::finding_block(finding.severity, name_of(finding.id), finding.summary,
                               finding.evidence, finding.fix, paint);
}

std::string tally(const Report& report) {
    const auto working = std::ranges::count_if(report.devices, &DeviceResult::works);
    const auto total = report.devices.size() + report.missing_devices;
    if (total == 0) return "No device works.";
    return fmt::format("{} of {} {}.", working, text::counted(total, "device"),
                       working == 1 || total == 1 ? "works" : "work");
}

std::string render(const Report& report, bool verbose, Painter paint, const std::string& command) {
    std::string devices;
    for (const auto& device : report.devices) {
        devices += device_line(device, paint);
        if (device.selftest)
            devices += selftest_lines(*device.selftest, device.driver, report.anycl_version);
    }
    doctor::Strings blocks;
    if (!devices.empty()) blocks.push_back(devices);
    for (const Finding& finding : report.findings) {
        if (verbose || finding.severity != doctor::Severity::note || finding.is_shown_by_default)
            blocks.push_back(finding_block(finding, paint));
    }
    if (!report.findings.empty() && report.findings.front().severity != doctor::Severity::note) {
        blocks.push_back(fmt::format("{} More: {} doctor --explain {}\n", tally(report), command,
                                     name_of(report.findings.front().id)));
    }
    return text::join(blocks, "\n");
}

/// The code fence is longer than any run of backticks in the body, so the body cannot inject
/// Markdown.
std::string fenced(const std::string& body) {
    std::string fence = "```";
    while (text::contains(body, fence)) fence += fence;
    return fmt::format("{0}text\n{1}{0}\n", fence, body);
}

std::string machine_summary(const doctor::Facts& facts) {
    std::string lines;
    const auto add = [&lines](std::string_view label, const std::string& value) {
        if (!value.empty()) lines += fmt::format("{:<10} {}\n", label, text::printable(value));
    };
    add("anycl", facts.anycl_version);
    add("system", facts.system.description);
    add("Rosetta", facts.system.is_translated ? "translates this anycl" : "");
    add("SDK", facts.system.sdk);
    add("kernel", facts.system.kernel);
    add("container", facts.system.container);
    for (const auto& card : facts.hardware.pci) {
        add("PCI", fmt::format("{} {:04x}:{:04x} {}{}{}", card.address, card.vendor, card.device,
                               card.driver, card.name.empty() ? "" : ", ", card.name));
    }
    add("modules", text::join(facts.hardware.modules, ", "));
    for (const auto& driver : facts.drivers) add("driver", describe(driver.candidate));
    for (const auto& [name, value] : facts.system.variables) {
        if (name != "HOME") add("variable", text::concat(name, '=', value));
    }
    return lines;
}

}  // namespace

std::string to_text(const Report& report, bool verbose) {
    return render(report, verbose, styled, own_command());
}

std::string to_markdown(const Report& report, const doctor::Facts& facts) {
    // The report is for others to read, and the command's path may hold the user's name.
    return fmt::format("### anycl doctor\n\n{}\n\n{}\n### Machine\n\n{}", tally(report),
                       fenced(render(report, true, text::uncoloured, "anycl")),
                       fenced(machine_summary(facts)));
}

Json to_json(const Report& report) {
    Json json{{"schema", 1},
              {"anycl_version", report.anycl_version},
              {"ok", report.ok()},
              {"devices", Json::array()},
              {"findings", Json::array()}};
    for (const auto& device : report.devices) {
        json["devices"].push_back({{"name", device.listing.name},
                                   {"platform", device.platform},
                                   {"type", name_of(device.listing.type)},
                                   {"driver", device.driver},
                                   {"works", device.works},
                                   {"index", device.index},
                                   {"direct", device.is_direct},
                                   {"set_aside", device.is_set_aside}});
        if (device.selftest) json["devices"].back()["thorough"] = to_json(*device.selftest);
    }
    for (const auto& finding : report.findings) {
        json["findings"].push_back({{"id", name_of(finding.id)},
                                    {"severity", name_of(finding.severity)},
                                    {"summary", finding.summary},
                                    {"evidence", finding.evidence},
                                    {"fix", finding.fix}});
    }
    return json;
}

}  // namespace anycl::cli
