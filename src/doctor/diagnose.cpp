#include <algorithm>

#include "doctor/checks/checks.hpp"

namespace anycl::doctor {

bool Report::ok() const {
    return std::ranges::count(findings, Severity::error, &Finding::severity) == 0;
}

Report diagnose(const Facts& facts) {
    CheckContext context(facts);
    // Causes come before symptoms: each check skips what an earlier one has explained.
    check_unexamined(context);
    check_elevation(context);
    check_settings(context);
    check_obstacles(context);
    check_driver_named_as_loader(context);
    for (const Driver& driver : facts.drivers) {
        check_registration(context, driver);
        check_start(context, driver);
        check_devices(context, driver);
        check_conflicts(context, driver);
    }
    check_selftests(context);
    check_duplicates(context);
    check_absences(context);
    check_default_device(context);
    check_direct_drivers(context);
    if (context.is_macos()) check_mac(context);
    if (facts.program) {
        check_program(context, *facts.program);
    } else {
        check_usual_loader(context);
    }

    auto report = std::move(context.report);
    report.anycl_version = facts.anycl_version;
    std::ranges::stable_sort(report.findings, {}, [](const Finding& finding) {
        return std::pair(finding.severity, finding.id);
    });
    return report;
}

}  // namespace anycl::doctor
