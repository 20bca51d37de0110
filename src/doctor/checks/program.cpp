#include <algorithm>

#include "api/functions.hpp"
#include "doctor/checks/checks.hpp"
#include "os/paths.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using Kind = LinkProblem::Kind;
using text::shell_quote;

std::string under_anycl(const Program& program) {
    return text::contains(os::file_name(program.path), ".so")
               ? with_advice("anycl run -- PROGRAM", "the program that loads this library")
               : "anycl run -- " + shell_quote(program.path);
}

bool concerns_loader(const LinkProblem& link) {
    return (!link.chain.empty() && link.chain.back().starts_with("libOpenCL")) ||
           api::find_function(link.symbol);
}

void check_missing(Case& patient, const Program& program) {
    const auto names = text::join(program.loader_names, " or ");
    Finding finding{
        Id::loader_missing,
        Severity::error,
        fmt::format("{} asks for {}, and there is none", program.user, names),
        {},
        with_advice(patient.remedies.install(names == "libOpenCL.so" ? Package::loader_link
                                                                     : Package::loader),
                    "or: " + under_anycl(program))};
    if (!program.other_loader.empty())
        finding.evidence.push_back(program.other_loader + " is a loader, under another name");
    for (const auto& link : program.links) {
        if (concerns_loader(link) && !link.path.empty())
            finding.evidence.push_back(link.path + ' ' + link.note);
    }
    patient.add(std::move(finding));
}

/// Returns whether the loader lacks anything.
bool check_outdated(Case& patient, const Program& program, const Loader& loader) {
    std::map<std::string, Strings> lacking;
    std::string would_do;
    for (const auto& link : program.links) {
        if (!concerns_loader(link)) continue;
        const api::Function* function = api::find_function(link.symbol);
        if (function)
            lacking["functions of OpenCL " + function->since.text()].push_back(link.symbol);
        if (link.kind == Kind::missing_version) lacking["symbol versions"].push_back(link.version);
        if (link.kind == Kind::damaged_library) lacking["everything"].push_back("it " + link.note);
        if (would_do.empty()) would_do = link.would_do;
    }
    if (lacking.empty()) return false;
    Finding finding{Id::loader_outdated,
                    Severity::error,
                    fmt::format("{} gets {}, which is too old for it", program.user, loader.path),
                    {"that loader wins: " + loader.how},
                    under_anycl(program)};
    for (const auto& [what, names] : lacking)
        finding.evidence.push_back(fmt::format("it lacks {}: {}", what, text::join(names, ", ")));
    if (!would_do.empty()) {
        finding.evidence.push_back(would_do + " would do, and is shadowed");
        finding.fix = with_advice(finding.fix, "or: " + Remedies::prepend("LD_PRELOAD", would_do));
    }
    patient.add(std::move(finding));
    return true;
}

void check_own_libraries(Case& patient, const Program& program) {
    for (const auto& link : program.links) {
        if (concerns_loader(link) || link.chain.empty()) continue;
        const auto what = link.symbol.empty()
                              ? link.version.empty() ? link.chain.back() : "version " + link.version
                              : link.symbol;
        patient.add({Id::program_broken,
                     Severity::error,
                     program.user + " lacks something that has nothing to do with OpenCL",
                     {fmt::format("{}: {}", what, text::join(link.chain, " → "))},
                     "anycl deps " + shell_quote(program.user)});
    }
}

/// Why a loader does not come upon a driver that is properly registered for anycl.
std::string why_unseen(const System& system, const Loader& loader, const Candidate& driver) {
    const auto knows = [&loader](const std::string& variable) {
        return std::ranges::count(loader.variables, variable) > 0;
    };
    const auto vendors = system.variable(discovery::variable::vendors);
    if (!os::is_absolute(driver.source) && !knows(driver.source))
        return "it ignores " + driver.source;
    for (const std::string variable :
         {discovery::variable::vendors, discovery::variable::vendor_path}) {
        const auto value = system.variable(variable);
        if (value.empty()) continue;
        if (!knows(variable)) return "it ignores " + variable;
        if (text::contains(value, os::list_separator))
            return fmt::format("it takes {} for one folder, not a list", variable);
        // Only ocl-icd has OPENCL_VENDOR_PATH, and only it takes a file in the other variable.
        const bool names_a_file =
            os::file_name(value) == os::file_name(driver.source) || value == driver.name;
        if (names_a_file && !knows(discovery::variable::vendor_path))
            return fmt::format("it takes {} for a folder, not a file", variable);
        if (driver.origin == discovery::Origin::variable ||
            driver.origin == discovery::Origin::system)
            return {};
    }
    if (vendors.empty() && system.variables.contains(discovery::variable::vendors) &&
        !knows(discovery::variable::vendor_path)) {
        return fmt::format("it takes the empty {} for a folder", discovery::variable::vendors);
    }
    const auto folder = os::parent(driver.source);
    const auto is_it = [&folder](const std::string& own) {
        return os::join(own, "") == os::join(folder, "");
    };
    if (!os::is_absolute(driver.source) || std::ranges::any_of(loader.folders, is_it)) return {};
    return loader.folders.empty()
               ? "it does not read " + folder
               : fmt::format("it reads {}, not {}", text::join(loader.folders, " and "), folder);
}

/// A warning that other loaders would stumble becomes an error once the program's loader does.
void escalate(Case& patient, const Candidate& driver, const std::string& evidence) {
    for (Finding& finding : patient.report.findings) {
        const bool is_about_it =
            (finding.id == Id::manifest_broken &&
             finding.summary.starts_with(driver.source + ' ')) ||
            (finding.id == Id::driver_unregistered &&
             text::contains(text::join(finding.evidence, " "), driver.library));
        if (finding.severity != Severity::warning || !is_about_it) continue;
        finding.severity = Severity::error;
        finding.evidence.push_back(evidence);
    }
}

void check_reach(Case& patient, const Program& program, const Loader& loader) {
    const auto seen = devices_of(loader.verdict.listing);
    for (const Driver& driver : patient.facts.drivers) {
        const auto& candidate = driver.candidate;
        const auto devices = devices_of(candidate.listing);
        const auto is_seen = [&seen](const auto& device) {
            return std::ranges::any_of(
                seen, [&device](const auto& other) { return is_same_device(device, other); });
        };
        if (!candidate.is_kept() || devices.empty() || std::ranges::any_of(devices, is_seen))
            continue;
        const auto loss =
            fmt::format("{} does not get {}", program.path, device_names(candidate.listing));
        const auto reason =
            candidate.is_registered() ? why_unseen(patient.facts.system, loader, candidate) : "";
        if (reason.empty() && (!candidate.is_registered() || !candidate.repairs.empty())) {
            escalate(patient, candidate, loss);
            continue;
        }
        patient.add({Id::loader_looks_elsewhere,
                     Severity::error,
                     fmt::format("the loader {} misses drivers: {}", loader.path,
                                 reason.empty() ? "the cause is unknown" : reason),
                     {loss, lineage_of(candidate)},
                     under_anycl(program)});
    }
}

void describe_loader(Case& patient, const Program& program, const Loader& loader) {
    Finding finding{Id::program_loader,
                    Severity::note,
                    fmt::format("{} gets {} ({})", program.user, loader.path, loader.how),
                    {},
                    "",
                    true};
    const auto names = device_names(loader.verdict.listing);
    if (loader.is_anycl) {
        finding.evidence.emplace_back("that is anycl's loader, so it sees the devices above");
    } else if (loader.verdict.fault) {
        finding.evidence.push_back("that loader " + describe(*loader.verdict.fault));
    } else {
        finding.evidence.push_back("that loader lists " + (names.empty() ? "no device" : names));
    }
    for (const auto& path : loader.shadowed) finding.evidence.push_back("it shadows " + path);
    // With a driver to blame, that driver's finding is the error.
    if (loader.verdict.fault && patient.report.ok()) {
        finding.severity = Severity::error;
        finding.fix = under_anycl(program);
    }
    patient.add(std::move(finding));
}

}  // namespace

void check_program(Case& patient) {
    if (!patient.facts.program) {
        if (patient.facts.system.has_system_loader) return;
        patient.add({Id::loader_missing,
                     Severity::note,
                     "there is no libOpenCL.so.1, so OpenCL programs start only under `anycl run`",
                     {},
                     patient.remedies.install(Package::loader)});
        return;
    }
    const Program& program = *patient.facts.program;
    check_own_libraries(patient, program);
    for (const Driver& driver : patient.facts.drivers) {
        const auto links = program.driver_links.find(driver.candidate.library);
        if (!driver.candidate.is_kept() || links == program.driver_links.end() ||
            links->second.empty())
            continue;
        auto finding = link_finding(patient, driver, links->second);
        finding.evidence.push_back(
            fmt::format("it loads in other programs, but not in {}", program.path));
        patient.add(std::move(finding));
    }
    if (program.loader_names.empty()) {
        patient.add({Id::program_loader,
                     Severity::note,
                     program.path + " shows no sign of using OpenCL",
                     {"if a plugin of it does, name the plugin, or use --pid while it runs"},
                     "",
                     true});
    } else if (!program.loader) {
        check_missing(patient, program);
    } else if (!check_outdated(patient, program, *program.loader)) {
        if (program.loader->verdict.probed && !program.loader->verdict.fault)
            check_reach(patient, program, *program.loader);
        describe_loader(patient, program, *program.loader);
    }
}

}  // namespace anycl::doctor
