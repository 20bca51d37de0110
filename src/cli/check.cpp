#include "cli/check.hpp"

#include "api/errors.hpp"
#include "cli/check_input.hpp"
#include "cli/check_report.hpp"
#include "cli/exit_status.hpp"
#include "cli/own_files.hpp"
#include "cli/terminal.hpp"
#include "discovery/prober.hpp"
#include "discovery/survey.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using discovery::Fault;
using Result = DeviceCheck::Result;

struct Target {
    DeviceCheck check;
    std::string library;
    /// The device's index among all the devices of its driver.
    std::size_t position = 0;
};

std::vector<Target> targets_of(const discovery::Survey& survey) {
    std::vector<Target> targets;
    // Each build has a process of its own, so it can also use the platforms that are set aside.
    auto entries = survey.arrangement.platforms;
    std::ranges::copy(survey.arrangement.set_aside, std::back_inserter(entries));
    for (const auto& entry : entries) {
        const auto& driver = survey.candidates[entry.candidate];
        const auto& platform = driver.listing[entry.position];
        std::size_t first = 0;
        for (std::size_t i = 0; i < entry.position; ++i) first += driver.listing[i].devices.size();
        for (const auto& device : entry.devices) {
            targets.push_back(
                {{device.index, platform.devices[device.position].name, platform.name},
                 driver.library,
                 first + device.position});
        }
    }
    return targets;
}

std::vector<std::string> broken_drivers(const discovery::Survey& survey) {
    using discovery::Fate;
    std::vector<std::string> sentences;
    for (const auto& driver : survey.candidates) {
        const bool is_broken = !driver.is_kept() && driver.fate != Fate::duplicate &&
                               driver.fate != Fate::is_loader && driver.is_registered();
        if (is_broken) sentences.push_back(describe(driver));
    }
    return sentences;
}

Result result_of(const Fault& fault) {
    if (fault.kind == Fault::Kind::hung) return Result::hangs;
    if (fault.kind == Fault::Kind::crashed) return Result::crashes;
    return fault.stage == discovery::Stage::build ? Result::rejects : Result::unusable;
}

void apply_verdict(DeviceCheck& check, const discovery::Verdict& verdict) {
    check.log = verdict.build_log;
    check.output = verdict.output;
    if (!verdict.probed) {
        check.result = Result::unusable;
        check.reason = "cannot be tried, as the probe helper does not start";
    }
    if (!verdict.fault) return;
    const Fault& fault = *verdict.fault;
    check.result = result_of(fault);
    if (fault.code == CL_BUILD_PROGRAM_FAILURE) return;
    if (check.result == Result::rejects && fault.code != CL_SUCCESS) {
        check.reason = api::error_name(fault.code);
        return;
    }
    check.reason = describe(fault);
    if (fault.code != CL_SUCCESS) check.reason += " gives " + api::error_name(fault.code);
}

std::vector<DeviceCheck> build_on(const std::vector<Target>& targets, const CheckInput& input,
                                  const discovery::Prober& prober) {
    std::vector<os::Command> commands;
    for (const Target& target : targets) {
        auto arguments = input.helper_arguments();
        arguments.insert(arguments.end(),
                         {"--device", std::to_string(target.position), target.library});
        commands.push_back(prober.command_for(std::move(arguments)));
    }
    show_progress("building on " + text::counted(targets.size(), "device"));
    const auto completions = os::run_all(commands);
    show_progress("");
    std::vector<DeviceCheck> checks;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        apply_verdict(
            checks.emplace_back(targets[i].check),
            discovery::verdict_of(discovery::transcript_of(completions[i], commands[i].timeout)));
    }
    return checks;
}

std::vector<compiler_log::Build> builds_of(const std::vector<DeviceCheck>& checks) {
    std::vector<compiler_log::Build> builds;
    builds.reserve(checks.size());
    for (const auto& check : checks) {
        builds.push_back({text::concat('#', check.index, ' ', check.name), check.log,
                          check.result == Result::rejects});
    }
    return builds;
}

std::string why_no_device(const discovery::Survey& survey) {
    if (!survey.helper_error.empty()) return survey.helper_error;
    if (!survey.arrangement.selection_error.empty()) return survey.arrangement.selection_error;
    return "there is no OpenCL device to build on; " + own_command() + " doctor says why";
}

}  // namespace

int execute(const CheckOptions& options) {
    const CheckInput input(options.file, CompilerOptions(options.compiler_options));
    auto host = discovery::Host::current();
    if (!options.devices.empty())
        host.environment.set(discovery::variable::devices, options.devices);
    const auto survey = discovery::survey(host);
    const auto& no_match = survey.arrangement.selection_error;
    if (!options.devices.empty() && !no_match.empty() && survey.helper_error.empty()) {
        throw UsageError(text::replace_all(
            no_match, text::concat(discovery::variable::devices, '='), "--device "));
    }

    CheckReport report{.file = input.name(),
                       .devices = build_on(targets_of(survey), input, discovery::Prober(host)),
                       .skipped = broken_drivers(survey)};
    report.logs = analyse(builds_of(report.devices), text::join(options.compiler_options, " "),
                          [&input](const std::string& name) { return input.find(name); });
    (options.json ? print_as_json : print_as_text)(report);
    if (report.devices.empty()) print_error(why_no_device(survey));
    return report.passed() ? exit_ok : exit_fault_found;
}

}  // namespace anycl::cli
