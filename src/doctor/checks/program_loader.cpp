// Checks the loader that a program gets: whether there is one, which functions it lacks, and which
// drivers it misses.
#include <algorithm>

#include "api/functions.hpp"
#include "discovery/host.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/macos_packages.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using Kind = LinkProblem::Kind;

void check_missing(CheckContext& context, const Program& program) {
    const auto names = text::join(program.loader_names, " or ");
    Finding finding{Id::loader_missing,
                    Severity::error,
                    fmt::format("{} asks for {}, and there is none", program.user, names),
                    {},
                    install_for(context, program,
                                names == "libOpenCL.so" ? Package::loader_link : Package::loader)};
    const auto& fixes = context.fixes;
    if (!program.foreign_machine.empty()) finding.summary += " for " + program.foreign_machine;
    if (context.is_windows()) {
        finding.evidence.emplace_back("Windows has none of its own: it comes with a GPU's driver");
        finding.fix = fixes.use_anycl(program);
    } else if (context.is_macos()) {
        finding.fix = supply_mac_loader(context, program);
    } else if (program.foreign_machine.empty()) {
        finding.fix = fixes.with_advice(finding.fix, "or: " + fixes.use_anycl(program));
    }
    if (!program.other_loader.empty())
        finding.evidence.push_back(program.other_loader + " is a loader, under another name");
    for (const auto& link : program.links) {
        if (concerns_loader(link) && !link.path.empty())
            finding.evidence.push_back(link.path + ' ' + link.note);
        if (concerns_loader(link) && !link.would_do.empty() && context.is_windows()) {
            finding.evidence.push_back(link.would_do + " is not on the program's search path");
            finding.fix = fixes.use_loader(program, link.would_do);
        }
    }
    context.add(std::move(finding));
}

/// Returns whether the loader lacks anything.
bool check_outdated(CheckContext& context, const Program& program, const Loader& loader) {
    std::map<std::string, Strings> lacking;
    std::string would_do;
    std::string damage;
    for (const auto& link : program.links) {
        if (!concerns_loader(link)) continue;
        const api::Function* function = api::find_function(link.symbol);
        if (function) {
            lacking["functions of OpenCL " + function->since.text()].push_back(link.symbol);
        } else if (link.kind == Kind::missing_symbol) {
            lacking["other symbols"].push_back(link.symbol);
        }
        if (link.kind == Kind::missing_version) lacking["symbol versions"].push_back(link.version);
        if (link.kind == Kind::damaged_library) damage = link.note;
        if (would_do.empty()) would_do = link.would_do;
    }
    if (lacking.empty() && damage.empty()) return false;
    Finding finding{Id::loader_outdated,
                    Severity::error,
                    fmt::format("{} gets {}, which {}", program.user, loader.path,
                                damage.empty() ? "is too old for it" : damage),
                    {"that loader wins: " + loader.how},
                    context.fixes.use_anycl(program)};
    if (!program.load_mode.empty()) finding.evidence.push_back("load mode: " + program.load_mode);
    for (const auto& [what, names] : lacking)
        finding.evidence.push_back(fmt::format("it lacks {}: {}", what, text::join(names, ", ")));
    if (!would_do.empty()) {
        finding.evidence.push_back(would_do + " would do, and is shadowed");
        const auto other = context.fixes.use_loader(program, would_do);
        finding.fix =
            context.is_windows() ? other : context.fixes.with_advice(finding.fix, "or: " + other);
    }
    if (context.is_windows())
        finding.evidence.emplace_back("this happens before any driver is looked for");
    context.add(std::move(finding));
    return true;
}

/// Turns a warning that other loaders may miss the driver into an error, as the program's loader
/// does miss it.
void escalate(CheckContext& context, const Candidate& driver, const std::string& evidence) {
    for (Finding& finding : context.report.findings) {
        const bool is_about_it =
            (finding.id == Id::manifest_broken &&
             finding.summary.starts_with(driver.source + ' ') &&
             text::contains(finding.summary, text::join(driver.repairs, ", and "))) ||
            (finding.id == Id::driver_unregistered &&
             text::contains(text::join(finding.evidence, " "), driver.library));
        if (finding.severity != Severity::warning || !is_about_it) continue;
        finding.severity = Severity::error;
        finding.evidence.push_back(evidence);
    }
}

void check_missed_drivers(CheckContext& context, const Program& program, const Loader& loader) {
    for (const Driver* missed : missed_by(loader, context.facts)) {
        const Candidate& candidate = missed->candidate;
        // The program's own libraries break these drivers, so its loader is not to blame.
        if (program.driver_links.contains(candidate.library) ||
            program.clashes.contains(candidate.library))
            continue;
        const auto loss =
            fmt::format("{} does not get {}", program.path, device_names(candidate.listing));
        const auto reason = why_unseen(context.facts.system, loader, *missed);
        if (reason.empty() && (!candidate.is_registered() || !candidate.repairs.empty())) {
            escalate(context, candidate, loss);
            continue;
        }
        // Even anycl's loader would give the program only one of the two sides.
        const bool has_other_side =
            (missed->is_direct() || (loader.is_driver && !context.arrangement.set_aside.empty())) &&
            !devices_of(loader.verdict.listing).empty();
        auto fix = with_choice_of(context, candidate, context.fixes.use_anycl(program));
        if (is_apples(candidate) && MacosPackages(context.facts.system).is_condas(loader.path))
            fix = context.fixes.with_advice("conda install -c conda-forge ocl_icd_wrapper_apple",
                                            "it makes an ICD of Apple's OpenCL");
        context.add({Id::loader_looks_elsewhere,
                     has_other_side ? Severity::warning : Severity::error,
                     fmt::format("the loader {} misses drivers: {}", loader.path,
                                 reason.empty() ? "the cause is unknown" : reason),
                     {loss, describe_origin(candidate)},
                     fix});
    }
}

void check_first_platform(CheckContext& context, const Program& program, const Loader& loader) {
    const auto& platforms = loader.verdict.listing;
    if (devices_of(platforms).empty() || !platforms.front().devices.empty()) return;
    context.add(
        {Id::platform_empty,
         Severity::warning,
         fmt::format("the first platform that {} gets, {}, has no device", program.path,
                     platforms.front().name),
         {"many programs take platform 0 without looking, and fail with CL_DEVICE_NOT_FOUND",
          "anycl's loader hides an empty platform"},
         context.fixes.use_anycl(program)});
}

void check_processor(CheckContext& context, const Program& program) {
    // Apple's framework is built for both of a Mac's architectures.
    if (program.foreign_machine.empty() || !program.foreign_drivers.empty() ||
        program.uses_framework())
        return;
    // Nor does anycl's loader need a registered driver there.
    if (context.is_macos() && program.loader->is_anycl) return;
    Finding finding{Id::driver_wrong_architecture,
                    Severity::error,
                    fmt::format("{} is for {}, and no registered driver is", program.path,
                                program.foreign_machine),
                    {},
                    install_for(context, program, Package::pocl)};
    if (context.is_linux())
        finding.fix =
            context.fixes.with_advice(finding.fix, "or the same build of your GPU's driver");
    for (const Driver& driver : context.facts.drivers) {
        if (!is_apples(driver.candidate))
            finding.evidence.push_back(describe_origin(driver.candidate));
    }
    context.add(std::move(finding));
}

/// Other loaders crash when they call through a dispatch table entry that an old driver does not
/// have.
void add_newer_functions(Finding& finding, const Facts& facts, const Program& program) {
    for (const Driver& driver : facts.drivers) {
        for (const auto& platform : driver.candidate.listing) {
            const auto version = api::Version::parse(platform.version);
            if (!version || platform.devices.empty()) continue;
            auto newer = program.functions;
            std::erase_if(newer, [&version](const std::string& name) {
                const api::Function* function = api::find_function(name);
                return !function || function->since <= *version;
            });
            if (newer.empty()) continue;
            finding.evidence.push_back(fmt::format(
                "{} has OpenCL {}, so a call to {} may crash there; `anycl run` prevents that",
                platform.name, version->text(), text::join(newer, " or ")));
        }
    }
}

void describe_loader(CheckContext& context, const Program& program, const Loader& loader) {
    Finding finding{Id::program_loader,
                    Severity::note,
                    fmt::format("{} gets {} ({})", program.user, loader.path, loader.how),
                    {},
                    "",
                    true};
    const auto names = device_names(loader.verdict.listing);
    if (loader.lacks_helper) {
        finding.evidence.emplace_back(
            "that is anycl's loader without anycl-probe beside it, so a broken driver can end the "
            "program");
        if (!context.report.ok()) finding.severity = Severity::warning;
        finding.fix = context.fixes.use_anycl(program);
    } else if (loader.is_anycl) {
        finding.evidence.emplace_back("that is anycl's loader, so it sees the devices above");
        if (!context.arrangement.set_aside.empty())
            finding.evidence.back() += ", apart from those that are set aside";
    } else if (loader.is_driver && !loader.verdict.fault) {
        finding.evidence.emplace_back("that is no loader but a driver, so it sees no other");
    } else if (loader.verdict.fault) {
        finding.evidence.push_back("that loader " + describe(*loader.verdict.fault));
    } else if (loader.verdict.probed) {
        finding.evidence.push_back("that loader lists " + (names.empty() ? "no device" : names));
    }
    for (const Driver& driver : context.facts.drivers) {
        if (!driver.needs_program) continue;
        finding.evidence.push_back(title_of(driver.candidate) +
                                   " works with this program's libraries, and not without them");
    }
    for (const auto& path : program.foreign_drivers)
        finding.evidence.push_back("it would load " + path);
    if (!loader.is_anycl) add_newer_functions(finding, context.facts, program);
    for (const auto& path : loader.shadowed) finding.evidence.push_back("it shadows " + path);
    // If a driver is to blame for the loader's failure, that driver's finding is the error.
    if (loader.verdict.fault && context.report.ok()) {
        finding.severity = Severity::error;
        finding.fix = context.fixes.use_anycl(program);
    }
    context.add(std::move(finding));
}

}  // namespace

void check_loader_of(CheckContext& context, const Program& program) {
    if (program.loader_names.empty()) {
        const bool is_python = discovery::is_python(context.paths.file_name(program.path));
        const char* advice =
            context.facts.system.is_of_process
                ? "it has not opened a loader so far; if it does so later, run this again then"
                : "if a plugin of it does, name the plugin, or use --pid while it runs";
        context.add({Id::program_loader,
                     Severity::note,
                     program.path + (is_python ? " has no PyOpenCL; anycl's package needs no "
                                                 "loader, and gets the devices above"
                                               : " shows no sign of using OpenCL"),
                     {advice},
                     "",
                     true});
    } else if (!program.loader) {
        check_missing(context, program);
    } else if (!check_outdated(context, program, *program.loader)) {
        if (program.loader->verdict.probed && !program.loader->verdict.fault)
            check_missed_drivers(context, program, *program.loader);
        check_order(context, *program.loader, context.fixes.use_anycl(program));
        check_first_platform(context, program, *program.loader);
        check_processor(context, program);
        describe_loader(context, program, *program.loader);
    }
}

}  // namespace anycl::doctor
