#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// Returns text such as "sort, at `sort of 1031 float32`: crashed (SIGSEGV)".
std::string headline_of(const CheckResult& check) {
    const auto location =
        check.step.empty() ? check.name : fmt::format("{}, at `{}`", check.name, check.step);
    const auto detail = check.detail.substr(0, check.detail.find('\n'));
    if (check.outcome == CheckResult::Outcome::crashed)
        return fmt::format("{}: crashed ({})", location, detail);
    if (check.outcome == CheckResult::Outcome::hung)
        return fmt::format("{}: hung ({})", location, detail);
    return fmt::format("{}: {}", location, detail);
}

/// An error message continues with its build log, whose first lines name the cause.
Strings further_lines(const CheckResult& check) {
    constexpr std::size_t most_lines = 5;
    Strings lines;
    const auto detail = text::split(check.detail, "\r\n");
    for (std::size_t i = 1; i < std::min(detail.size(), 1 + most_lines); ++i)
        lines.push_back("  " + detail[i]);
    add_last_lines(lines, "  last output", check.output);
    return lines;
}

}  // namespace

std::string summary_of(const SelftestReport& selftest) {
    const auto total = text::counted(selftest.checks.size(), "check");
    const auto passed = selftest.count(CheckResult::Outcome::passed);
    const auto not_run = selftest.count(CheckResult::Outcome::not_run);
    const auto rest = not_run == 0 ? "" : fmt::format("; {} not run", not_run);
    if (selftest.failures() > 0)
        return fmt::format("failed {} of {}{}", selftest.failures(), total, rest);
    return fmt::format("passed {} of {} in {:.0f} s{}", passed, total,
                       selftest.milliseconds / 1000.0, rest);
}

void check_selftests(CheckContext& context) {
    for (const DeviceResult& device : context.report.devices) {
        if (!device.selftest || device.selftest->failures() == 0) continue;
        Finding finding{
            Id::array_check_failed,
            Severity::error,
            fmt::format(
                "{} (device {}) ran the test kernel, but fails {} of the array engine's checks",
                device.listing.name, device.index, device.selftest->failures()),
            {},
            avoid_or_repair(context, context.driver_of(device), device.listing,
                            "the fault may be the driver's or anycl's, so please report `anycl "
                            "doctor --thorough --markdown`")};
        for (const CheckResult& check : device.selftest->checks) {
            if (!check.has_failed()) continue;
            finding.evidence.push_back(headline_of(check));
            for (auto& line : further_lines(check)) finding.evidence.push_back(std::move(line));
        }
        context.add(std::move(finding));
    }
}

}  // namespace anycl::doctor
