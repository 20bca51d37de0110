#include "cli/doctor_selftests.hpp"

#include <map>
#include <utility>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

std::string labelled_line(std::string_view label, const std::string& value) {
    return fmt::format("    {:<8} {}\n", label, text::printable(value));
}

/// Wraps the names over as many lines as they need. Returns "" if there are none.
std::string labelled_names(std::string_view label, const doctor::Strings& names,
                           const std::string& ending = "") {
    constexpr std::size_t width = 80;
    std::string lines;
    std::string line;
    for (const std::string& name : names) {
        if (!line.empty() && line.size() + name.size() > width) {
            lines += labelled_line(std::exchange(label, ""), std::exchange(line, "") + ',');
        }
        line += line.empty() ? name : ", " + name;
    }
    return names.empty() ? "" : lines + labelled_line(label, line + ending);
}

std::string or_unknown(const std::string& value) { return value.empty() ? "unknown" : value; }

std::string kernels_of(const doctor::SelftestReport& selftest) {
    if (selftest.kernel_variant.empty()) return "unknown";
    return fmt::format("{} variant, {} group operations", selftest.kernel_variant,
                       selftest.group_operations.empty() ? "no" : selftest.group_operations);
}

}  // namespace

std::string selftest_lines(const doctor::SelftestReport& selftest, const std::string& driver,
                           const std::string& anycl_version) {
    doctor::Strings passed;
    doctor::Strings failed;
    std::map<std::string, doctor::Strings> not_run_by_reason;
    for (const doctor::CheckResult& check : selftest.checks) {
        if (check.outcome == doctor::CheckResult::Outcome::not_run) {
            not_run_by_reason[check.detail].push_back(check.name);
        } else {
            (check.has_failed() ? failed : passed).push_back(check.name);
        }
    }
    auto lines = labelled_line("anycl", anycl_version) +
                 labelled_line("driver", fmt::format("{}, version {}", driver,
                                                     or_unknown(selftest.driver_version))) +
                 labelled_line("device", or_unknown(selftest.device_version)) +
                 labelled_line("kernels", kernels_of(selftest)) + labelled_names("passed", passed) +
                 labelled_names("failed", failed);
    for (const auto& [reason, names] : not_run_by_reason)
        lines += labelled_names("not run", names, ": " + reason);
    return lines;
}

Json to_json(const doctor::SelftestReport& selftest) {
    Json json{{"device_version", selftest.device_version},
              {"driver_version", selftest.driver_version},
              {"kernel_shape", selftest.kernel_variant},
              {"group_operations", selftest.group_operations},
              {"seconds", selftest.milliseconds / 1000.0},
              {"checks", Json::array()}};
    for (const doctor::CheckResult& check : selftest.checks) {
        json["checks"].push_back({{"name", check.name},
                                  {"outcome", name_of(check.outcome)},
                                  {"step", check.step},
                                  {"detail", check.detail}});
    }
    return json;
}

}  // namespace anycl::cli
