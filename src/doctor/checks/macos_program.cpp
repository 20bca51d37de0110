// Reports the faults that a program has only on a Mac.
#include <algorithm>

#include "discovery/host.hpp"
#include "discovery/known_drivers.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/macos_packages.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

bool is_a_python(const Program& program) {
    return discovery::is_python(os::posix_paths.file_name(program.path));
}

std::string use_native_build(const CheckContext& context, const Program& program) {
    if (!is_a_python(program)) return "use a build of the program for Apple silicon";
    return context.fixes.with_advice(
        MacosPackages(context.facts.system).create_environment("python pyopencl pocl"),
        "then use that environment's Python");
}

std::string keep_variables(const CheckContext& context, const Program& program) {
    const auto& fixes = context.fixes;
    const auto& [file, reason, script] = *program.protection;
    if (file != program.path) {
        return fixes.with_advice(
            fixes.quote(program.path) + (script.empty() ? "" : ' ' + fixes.quote(script)),
            "start the interpreter yourself, with nothing between");
    }
    if (is_a_python(program))
        return fixes.with_advice(MacosPackages(context.facts.system).install("python", "python"),
                                 "then use that Python");
    if (!script.empty()) return "set the variable inside " + fixes.quote(script);
    return fixes.with_advice(fixes.anycl("deps " + fixes.quote(program.path)),
                             "install each library where the program looks for it by itself");
}

/// Returns whether the program fails for want of the variables.
bool check_stripped(CheckContext& context, const Program& program) {
    if (!program.protection) return false;
    const auto& system = context.facts.system;
    Strings names;
    Finding finding{Id::variable_stripped, Severity::warning};
    for (const auto& [name, value] : system.variables) {
        if (!name.starts_with("DYLD_")) continue;
        names.push_back(name);
        finding.evidence.push_back(text::concat(name, '=', value));
        for (const LinkProblem& link : program.links) {
            const auto is_its_folder = [&link](const std::string& folder) {
                return os::posix_paths.is_within(link.would_do, folder);
            };
            if (link.chain.empty() || std::ranges::none_of(system.entries_of(name), is_its_folder))
                continue;
            finding.severity = Severity::error;
            finding.evidence.push_back(
                fmt::format("so {} does not get {}", program.user, link.would_do));
        }
    }
    if (names.empty()) return false;
    finding.summary = fmt::format("macOS strips {}, because {} {}", text::join(names, " and "),
                                  program.protection->file, program.protection->reason);
    finding.fix = keep_variables(context, program);
    const bool is_fatal = finding.severity == Severity::error;
    context.add(std::move(finding));
    return is_fatal;
}

/// Returns whether one of the program's libraries is for another architecture than the program.
bool check_mixed_architectures(CheckContext& context, const Program& program) {
    const auto link =
        std::ranges::find(program.links, LinkProblem::Kind::foreign_library, &LinkProblem::kind);
    if (link == program.links.end()) return false;
    Finding finding{
        Id::program_broken,
        Severity::error,
        fmt::format("{} cannot load {}, which {}", program.path, link->path, link->note),
        {text::join(link->chain, " → ")},
        "install that library's build for the program's architecture"};
    if (program.is_translated) finding.evidence.emplace_back("the program runs under Rosetta");
    if (program.is_translated || is_a_python(program))
        finding.fix = use_native_build(context, program);
    context.add(std::move(finding));
    return true;
}

void check_translation(CheckContext& context, const Program& program) {
    // An Intel build of anycl's package has told the same of its Python.
    if (!program.is_translated || (is_a_python(program) && context.has(Id::under_rosetta))) return;
    // The framework gives such a program the GPU all the same.
    context.add({Id::under_rosetta,
                 program.uses_framework() ? Severity::note : Severity::warning,
                 program.path + " is built for Intel's processors, and runs under Rosetta",
                 {"it can load only a loader and drivers for x86-64"},
                 use_native_build(context, program),
                 true});
}

void check_framework_user(CheckContext& context, const Program& program) {
    if (!program.uses_framework()) return;
    Strings titles;
    Strings evidence{"it names the framework, which is no loader and reads no manifest"};
    bool is_left_without_device = false;
    for (const Driver& driver : context.facts.drivers) {
        const auto& candidate = driver.candidate;
        if (is_apples(candidate) || discovery::wraps_apple_framework(candidate.library)) {
            if (driver.alone.probed) is_left_without_device = driver.working_devices() == 0;
        } else if (candidate.is_kept() && driver.working_devices() > 0) {
            if (std::ranges::count(titles, title_of(candidate)) == 0)
                titles.push_back(title_of(candidate));
            evidence.push_back(fmt::format("it does not get {}: {}",
                                           device_names(candidate.listing),
                                           describe_origin(candidate)));
        }
    }
    if (titles.empty()) return;
    if (is_left_without_device) evidence.emplace_back("Apple's OpenCL has no device that works");
    evidence.emplace_back("no variable can redirect it, and neither can `anycl run`");
    context.add({Id::program_uses_framework,
                 is_left_without_device ? Severity::error : Severity::warning,
                 fmt::format("{} is bound to Apple's OpenCL framework, so it cannot see {}",
                             program.user, text::join(titles, " or ")),
                 std::move(evidence), context.fixes.use_anycl(program)});
}

}  // namespace

bool check_mac_program(CheckContext& context, const Program& program) {
    if (check_stripped(context, program) || check_mixed_architectures(context, program))
        return true;
    check_translation(context, program);
    check_framework_user(context, program);
    return false;
}

/// Homebrew does not link its loader into a common folder, so it helps only a program that names
/// that copy.
std::string supply_mac_loader(const CheckContext& context, const Program& program) {
    const MacosPackages packages(context.facts.system);
    const auto& name = program.loader_names.front();
    if (text::contains(name, "/opencl-icd-loader/")) {
        return packages.brew_for(name.starts_with("/opt/homebrew/") ? mac_arm : mac_intel,
                                 "opencl-icd-loader");
    }
    return packages.is_condas(program.user) ? context.fixes.install(Package::loader)
                                            : context.fixes.use_anycl(program);
}

}  // namespace anycl::doctor
