#include <algorithm>

#include "discovery/host.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// The user has hidden the devices on purpose, so the finding is a note, unless no device is left.
void add_hidden(CheckContext& context, const std::string& variable, const std::string& what,
                Strings evidence) {
    const auto severity = context.report.devices.empty() ? Severity::error : Severity::note;
    context.add({Id::device_hidden, severity,
                 fmt::format("{}={} hides {}", variable,
                             context.fixes.quote(context.facts.system.variable(variable)), what),
                 std::move(evidence), context.fixes.unset(variable), true});
}

/// Runs `explain`, and takes the hardware that it accounts for out of the count of missing devices.
void as_intended(CheckContext& context, auto explain) {
    const auto before = context.gpus_without_finding.size();
    explain();
    context.report.missing_devices -= before - context.gpus_without_finding.size();
}

void check_driver_variables(CheckContext& context) {
    for (const Driver& driver : context.facts.drivers) {
        for (const auto& workaround : driver.workarounds) {
            if (workaround.kind != Workaround::Kind::unhide) continue;
            add_hidden(context, workaround.variable, "devices of " + title_of(driver.candidate),
                       {"without it, the driver offers " + device_names(workaround.listing)});
            as_intended(context, [&] { context.account_for(driver); });
        }
    }
}

void add_ruled_out(CheckContext& context, const discovery::Candidate& driver,
                   const std::string& variable) {
    const auto& system = context.facts.system;
    const auto value = system.variable(variable);
    Finding finding{
        Id::device_hidden,
        Severity::note,
        fmt::format("{}={} keeps other drivers from loading", variable, context.fixes.quote(value)),
        {describe_origin(driver)},
        context.fixes.unset(variable)};
    const auto gpus = std::erase_if(context.gpus_without_finding, [&](const Gpu& device) {
        return device.vendor == vendor_of(driver);
    });
    finding.is_shown_by_default = gpus > 0 || !context.has_listed_device();
    // Some conda packages set the variable on activation, so nobody has chosen to lose the GPU.
    const bool is_condas = context.paths.is_within(value, system.variable("CONDA_PREFIX"));
    if (gpus > 0 && (is_condas || !context.has_listed_device())) {
        finding.severity = Severity::error;
        finding.evidence.emplace_back("without that driver, a GPU is missing");
        if (is_condas)
            finding.fix = context.fixes.with_advice(
                finding.fix, "look in the environment's etc/conda/activate.d");
    } else {
        context.report.missing_devices -= gpus;
    }
    context.add(std::move(finding));
}

void check_overlooked(CheckContext& context) {
    for (const auto& [candidate, variable] : context.facts.overlooked) {
        if (context.facts.system.ignored_variables.contains(variable)) continue;
        if (variable.empty()) {
            context.add({Id::driver_unregistered,
                         Severity::note,
                         fmt::format("{} is installed, and {}", title_of(candidate),
                                     lack_of_registration(context)),
                         {candidate.library},
                         context.fixes.register_driver(candidate)});
            continue;
        }
        add_ruled_out(context, candidate, variable);
    }
}

/// A scheduler or container that allocates some GPUs also denies access to the others, so unsetting
/// the variable does not reveal them.
void check_allocation(CheckContext& context) {
    for (const auto& [name, vendor_id] : hiding_variables()) {
        const std::string variable(name);
        const bool has_one = std::ranges::any_of(
            context.report.devices, [vendor_id = vendor_id](const DeviceResult& device) {
                return device.listing.type != discovery::DeviceType::cpu &&
                       vendor_of(device.listing) == vendor_id;
            });
        if (!has_one || !context.facts.system.variables.contains(variable)) continue;
        as_intended(context, [&, vendor_id = vendor_id] {
            std::erase_if(context.gpus_without_finding, [&](const Gpu& device) {
                if (device.vendor == vendor_id)
                    add_hidden(context, variable, "some GPUs, probably", {describe(device)});
                return device.vendor == vendor_id;
            });
        });
    }
}

}  // namespace

void check_elevation(CheckContext& context) {
    for (const auto& [variable, value] : context.facts.system.ignored_variables) {
        Finding finding{Id::setting_ignored,
                        Severity::warning,
                        discovery::why_ignored(variable),
                        {fmt::format("{}={}", variable, value),
                         "any of the user's programs could have set it, so other loaders ignore it "
                         "too"},
                        "use a prompt that does not run as administrator"};
        Strings commands;
        for (const OverlookedDriver& lost : context.facts.overlooked) {
            if (lost.variable != variable) continue;
            finding.evidence.push_back("that leaves out " + lost.candidate.library);
            commands.push_back(context.fixes.register_driver(lost.candidate));
        }
        if (!commands.empty()) {
            finding.fix =
                context.fixes.with_advice(text::join(commands, " && "), "or " + finding.fix);
            if (!context.has_listed_device()) finding.severity = Severity::error;
        } else if (!text::contains(variable, "CL_")) {
            // A variable such as CONDA_PREFIX was not set for OpenCL's sake, and no driver is lost.
            continue;
        }
        context.add(std::move(finding));
    }
}

void check_settings(CheckContext& context) {
    for (const auto& problem : context.settings.problems) {
        context.add({Id::setting_ignored,
                     Severity::warning,
                     problem,
                     {},
                     context.fixes.unset(problem.substr(0, problem.find('=')))});
    }
    Strings hidden = context.arrangement.decisions;
    for (const auto& platform : context.arrangement.set_aside) {
        std::erase(hidden, discovery::why_set_aside(platform, context.arrangement,
                                                    candidates_of(context.facts.drivers)));
    }
    std::erase_if(hidden, [](const auto& line) {
        return !text::contains(line, discovery::variable::devices);
    });
    if (!hidden.empty() && context.has_listed_device()) {
        if (!context.arrangement.selection_error.empty())
            hidden = {context.arrangement.selection_error};
        add_hidden(context, discovery::variable::devices,
                   context.report.devices.empty() ? "every device" : "some devices", hidden);
    }
    check_driver_variables(context);
    check_overlooked(context);
    check_allocation(context);
}

}  // namespace anycl::doctor
