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

std::string install_for(const Case& patient, const Program& program, Package package) {
    if (program.foreign_machine.empty()) return patient.remedies.install(package);
    if (program.foreign_machine == "i386") return patient.remedies.install_32_bit(package);
    return fmt::format("install a loader and a driver that are built for {}",
                       program.foreign_machine);
}

bool concerns_loader(const LinkProblem& link) {
    return (!link.chain.empty() && link.chain.back().starts_with("libOpenCL")) ||
           api::find_function(link.symbol);
}

void check_missing(Case& patient, const Program& program) {
    const auto names = text::join(program.loader_names, " or ");
    Finding finding{Id::loader_missing,
                    Severity::error,
                    fmt::format("{} asks for {}, and there is none", program.user, names),
                    {},
                    install_for(patient, program,
                                names == "libOpenCL.so" ? Package::loader_link : Package::loader)};
    if (program.foreign_machine.empty()) {
        finding.fix = with_advice(finding.fix, "or: " + under_anycl(program));
    } else {
        finding.summary += " for " + program.foreign_machine;
    }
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
        auto what = link.version.empty() ? link.chain.back() : "version " + link.version;
        if (!link.symbol.empty()) what = link.symbol;
        patient.add({Id::program_broken,
                     Severity::error,
                     program.user + " lacks something that has nothing to do with OpenCL",
                     {fmt::format("{}: {}", what, text::join(link.chain, " → "))},
                     "anycl deps " + shell_quote(program.user)});
    }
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
    for (const Candidate* missed : missed_by(loader, patient.facts)) {
        const Candidate& candidate = *missed;
        const auto loss =
            fmt::format("{} does not get {}", program.path, device_names(candidate.listing));
        const auto reason = why_unseen(patient.facts.system, loader, candidate);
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

/// What the program's libraries do to a driver that works without them.
void check_fit(Case& patient, const Program& program, const Driver& driver) {
    const auto links = program.driver_links.find(driver.candidate.library);
    if (links != program.driver_links.end() && !links->second.empty()) {
        auto finding = link_finding(patient, driver, links->second);
        finding.evidence.push_back("it loads in other programs, but not in " + program.path);
        patient.add(std::move(finding));
    }
    const auto found = program.clashes.find(driver.candidate.library);
    if (found == program.clashes.end() || !found->second.verdict.fault) return;
    const auto& [copies, own_copies, verdict] = found->second;
    Finding finding{
        Id::driver_library_clash,
        Severity::error,
        fmt::format("{} probably fails in {}, which brings {}", title_of(driver.candidate),
                    program.path, text::join(copies, " and ")),
        {"alone it works, with " + text::join(own_copies, " and "),
         "with the program's it " + describe_fully(*verdict.fault)},
        "install the driver and the program from one source, so that they share their libraries"};
    // A preload displaces only a library of the same name.
    if (std::ranges::equal(copies, own_copies, {}, os::file_name, os::file_name)) {
        finding.fix = with_advice(Remedies::prepend("LD_PRELOAD", text::join(own_copies, ":")),
                                  "or " + finding.fix);
    }
    for (auto& line : last_lines("last output", verdict.output))
        finding.evidence.push_back(std::move(line));
    patient.add(std::move(finding));
}

void check_fork(Case& patient, const Program& program) {
    if (program.inherited_driver.empty()) return;
    patient.add({Id::program_forked,
                 Severity::warning,
                 "this process was probably forked after its parent had started OpenCL",
                 {"both have loaded " + program.inherited_driver,
                  "a driver's threads do not survive fork(), so calls here hang or fail"},
                 "make the first OpenCL call after the fork; in Python, use "
                 "multiprocessing.set_start_method('spawn')"});
}

void check_processor(Case& patient, const Program& program) {
    if (program.foreign_machine.empty() || !program.foreign_drivers.empty()) return;
    Finding finding{Id::driver_wrong_architecture,
                    Severity::error,
                    fmt::format("{} is for {}, and no registered driver is", program.path,
                                program.foreign_machine),
                    {},
                    with_advice(install_for(patient, program, Package::pocl),
                                "or the same build of your GPU's driver")};
    for (const Driver& driver : patient.facts.drivers)
        finding.evidence.push_back(lineage_of(driver.candidate));
    patient.add(std::move(finding));
}

/// Other loaders jump through a slot that an old driver does not have.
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
    } else if (loader.verdict.probed) {
        finding.evidence.push_back("that loader lists " + (names.empty() ? "no device" : names));
    }
    for (const auto& path : program.foreign_drivers)
        finding.evidence.push_back("it would load " + path);
    if (!loader.is_anycl) add_newer_functions(finding, patient.facts, program);
    for (const auto& path : loader.shadowed) finding.evidence.push_back("it shadows " + path);
    // With a driver to blame, that driver's finding is the error.
    if (loader.verdict.fault && patient.report.ok()) {
        finding.severity = Severity::error;
        finding.fix = under_anycl(program);
    }
    patient.add(std::move(finding));
}

}  // namespace

void check_program(Case& patient, const Program& program) {
    check_own_libraries(patient, program);
    for (const Driver& driver : patient.facts.drivers) {
        if (driver.candidate.is_kept()) check_fit(patient, program, driver);
    }
    check_fork(patient, program);
    if (program.loader_names.empty()) {
        const bool is_python = os::file_name(program.path).starts_with("python");
        patient.add({Id::program_loader,
                     Severity::note,
                     program.path + (is_python ? " has no PyOpenCL; anycl's package needs no "
                                                 "loader, and gets the devices above"
                                               : " shows no sign of using OpenCL"),
                     {"if a plugin of it does, name the plugin, or use --pid while it runs"},
                     "",
                     true});
    } else if (!program.loader) {
        check_missing(patient, program);
    } else if (!check_outdated(patient, program, *program.loader)) {
        if (program.loader->verdict.probed && !program.loader->verdict.fault)
            check_reach(patient, program, *program.loader);
        check_processor(patient, program);
        describe_loader(patient, program, *program.loader);
    }
}

}  // namespace anycl::doctor
