// Reports the faults of a Mac and of its drivers: Rosetta, and a PoCL without Apple's SDK.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "doctor/macos_packages.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// The messages of Apple's old and new linkers, of LLD, and of the stub /usr/bin/ld on a Mac
/// without developer tools.
constexpr std::string_view sdk_failures =
    "library not found for -l|library 'System' not found|library 'm' not found|"
    "invalid active developer path|No developer tools were found|no developer tools were found";

std::string use_native_anycl(const CheckContext& context) {
    if (!context.facts.system.standalone_command.empty())
        return fmt::format("use {}", macos_command_for(mac_arm));
    return context.fixes.with_advice(
        MacosPackages(context.facts.system).create_environment("python pocl"),
        fmt::format("then install anycl there; or use {}", macos_command_for(mac_arm)));
}

void check_own_translation(CheckContext& context) {
    if (!context.facts.system.is_translated) return;
    context.add({Id::under_rosetta,
                 Severity::warning,
                 "this anycl is built for Intel's processors, and runs under Rosetta",
                 {"it can load only drivers for x86-64, so native programs may see other devices"},
                 use_native_anycl(context)});
}

void note_float64(CheckContext& context) {
    if (!context.facts.system.is_apple_silicon) return;
    const auto& devices = context.report.devices;
    const auto gpu = std::ranges::find_if(devices, [](const DeviceResult& device) {
        return device.platform == "Apple" && device.listing.type == discovery::DeviceType::gpu;
    });
    if (gpu == devices.end()) return;
    const auto cpu = std::ranges::find_if(devices, [](const DeviceResult& device) {
        return device.platform != "Apple" && device.listing.type == discovery::DeviceType::cpu;
    });
    context.add(
        {Id::float64_unsupported,
         Severity::note,
         gpu->listing.name + " has no float64, like every GPU of Apple silicon",
         {"a kernel that needs double does not run there, and runs on PoCL"},
         cpu == devices.end() ? install_pocl(context) : run_on_device(context, cpu->index)});
}

std::string fix_for_sdk(Strings& evidence, const CheckContext& context, const Driver& driver) {
    const auto& system = context.facts.system;
    const auto named = system.variable("SDKROOT");
    if (!named.empty()) evidence.push_back("SDKROOT=" + named);
    if (const Workaround* workaround = driver.find(Workaround::Kind::named_sdk)) {
        evidence.push_back(fmt::format("with SDKROOT={}, it works", workaround->value));
        return context.fixes.set({{workaround->variable, workaround->value}});
    }
    if (system.sdk.empty()) {
        evidence.emplace_back("neither Xcode nor its command line tools are installed");
        return context.fixes.with_advice(context.fixes.install(Package::linker),
                                         "then run the doctor again, as PoCL may need SDKROOT too");
    }
    evidence.push_back(fmt::format("an SDK is at {}, and naming it does not help", system.sdk));
    return context.fixes.with_advice(
        context.fixes.as_root("xcode-select --reset"),
        "if that is not enough, update the command line tools, and then reinstall PoCL");
}

}  // namespace

void check_mac(CheckContext& context) {
    check_own_translation(context);
    note_float64(context);
}

void explain_mac_architecture(Finding& finding, const CheckContext& context, const Driver& driver) {
    const auto& system = context.facts.system;
    const auto& program = context.facts.program;
    const auto& candidate = driver.candidate;
    const MacosPackages packages(system);
    if (program && std::ranges::count(program->foreign_drivers, candidate.library) > 0) {
        finding.severity = Severity::note;
        finding.evidence.push_back("it fits " + program->path + ", and could not be tested");
        finding.fix = text::concat(macos_command_for(program->foreign_machine), " doctor");
    } else if (system.is_translated) {
        finding.evidence.emplace_back("under Rosetta, a process loads only x86-64 code");
        finding.fix = use_native_anycl(context);
    } else if (system.is_apple_silicon && !packages.reinstall(candidate).empty()) {
        finding.evidence.emplace_back("only a program under Rosetta can load it");
        finding.fix = candidate.is_of_environment() ? packages.create_environment("python pocl")
                                                    : packages.brew_for(mac_arm, "pocl");
    }
}

std::optional<Finding> blame_sdk(const CheckContext& context, const Driver& driver,
                                 const discovery::Verdict& verdict) {
    if (!context.is_macos()) return std::nullopt;
    const auto log = verdict.build_log + verdict.output;
    const bool lacks_licence = text::contains(log, "not agreed to the Xcode license");
    const auto is_logged = [&log](const auto& message) { return text::contains(log, message); };
    if (!lacks_licence && !driver.find(Workaround::Kind::named_sdk) &&
        std::ranges::none_of(text::split(sdk_failures, "|"), is_logged))
        return std::nullopt;
    Finding finding{Id::compiler_broken,
                    Severity::error,
                    fmt::format("{} cannot build a trivial kernel: it links kernels with Apple's "
                                "SDK, and {}",
                                title_of(driver.candidate),
                                lacks_licence ? "Xcode's licence is not accepted" : "finds none"),
                    {describe_origin(driver.candidate), "it " + describe_fully(*verdict.fault)}};
    finding.fix = lacks_licence ? context.fixes.as_root("xcodebuild -license")
                                : fix_for_sdk(finding.evidence, context, driver);
    add_last_lines(finding.evidence, "build log", verdict.build_log);
    add_last_lines(finding.evidence, "last output", verdict.output);
    return finding;
}

}  // namespace anycl::doctor
