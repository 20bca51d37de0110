// Reports the problems that come from a program's own libraries, or from its having forked.
#include <algorithm>

#include "api/functions.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/macos_packages.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

bool is_loader_name(const std::string& name) {
    // The loader that a wheel bundles has a hash in its name.
    const auto lower = text::lower(name);
    return os::posix_paths.file_name(name).starts_with("libOpenCL") || lower == "opencl.dll" ||
           (lower.starts_with("opencl-") && lower.ends_with(".dll"));
}

std::string fix_for_own_library(const CheckContext& context, const Program& program,
                                const LinkProblem& link) {
    if (link.would_do.empty() || !context.is_linux())
        return context.fixes.anycl("deps " + context.fixes.quote(program.user));
    // LD_PRELOAD also overrides the program's RPATH, which LD_LIBRARY_PATH does not.
    return link.path.empty()
               ? context.deployment.prepend("LD_LIBRARY_PATH", context.paths.parent(link.would_do))
               : context.deployment.prepend("LD_PRELOAD", link.would_do);
}

void check_own_libraries(CheckContext& context, const Program& program) {
    for (const auto& link : program.links) {
        if (concerns_loader(link) || link.chain.empty()) continue;
        auto what = link.version.empty() ? link.chain.back() : "version " + link.version;
        if (!link.symbol.empty()) what = link.symbol;
        Finding finding{Id::program_broken,
                        Severity::error,
                        program.user + " lacks a library or symbol that is unrelated to OpenCL",
                        {fmt::format("{}: {}", what, text::join(link.chain, " → "))},
                        fix_for_own_library(context, program, link)};
        if (!link.path.empty())
            finding.evidence.push_back(fmt::format("it gets {}: {}", link.path, link.note));
        if (!link.would_do.empty()) finding.evidence.push_back(link.would_do + " would do");
        context.add(std::move(finding));
    }
}

/// Reports a driver that works alone, and that the program's libraries break.
void check_driver_in_program(CheckContext& context, const Program& program, const Driver& driver) {
    const auto links = program.driver_links.find(driver.candidate.library);
    if (links != program.driver_links.end() && !links->second.empty()) {
        auto finding = link_finding(context, driver, links->second);
        finding.evidence.push_back("it loads in other programs, but not in " + program.path);
        context.add(std::move(finding));
    }
    const auto found = program.clashes.find(driver.candidate.library);
    if (found == program.clashes.end() || !found->second.verdict.fault) return;
    const auto& [copies, own_copies, verdict] = found->second;
    Finding finding{
        Id::driver_library_clash,
        Severity::error,
        fmt::format("{} probably fails in {}, which brings {}", title_of(driver.candidate),
                    program.path, text::join(copies, " and ")),
        {own_copies.empty() ? "the driver works alone"
                            : "the driver works alone, with " + text::join(own_copies, " and "),
         "with the program's copy, it " + describe_fully(*verdict.fault)},
        "install the driver and the program from one source, so that they share their libraries"};
    // A preloaded library replaces only a library of the same name.
    const auto name = [&context](const std::string& path) { return context.paths.file_name(path); };
    if (context.is_linux() && std::ranges::equal(copies, own_copies, {}, name, name)) {
        finding.fix = context.fixes.with_advice(
            context.deployment.prepend("LD_PRELOAD", text::join(own_copies, ":")),
            "or " + finding.fix);
    }
    add_last_lines(finding.evidence, "last output", verdict.output);
    context.add(std::move(finding));
}

void check_images(CheckContext& context, const Program& program) {
    auto functions = program.functions;
    std::erase_if(functions, [](const auto& name) { return !name.starts_with("clCreateImage"); });
    for (const DeviceResult& device : context.report.devices) {
        if (functions.empty() || device.listing.has_images) continue;
        context.add({Id::images_unsupported,
                     Severity::note,
                     device.listing.name + " has no image support",
                     {fmt::format("{} imports {}, which fails on that device", program.user,
                                  text::join(functions, " and "))},
                     "",
                     true});
    }
}

void check_fork(CheckContext& context, const Program& program) {
    if (program.inherited_driver.empty()) return;
    context.add({Id::program_forked,
                 Severity::warning,
                 "this process was probably forked after its parent had started OpenCL",
                 {"both have loaded " + program.inherited_driver,
                  "a driver's threads do not survive fork(), so calls here hang or fail"},
                 "make the first OpenCL call after the fork; in Python, use "
                 "multiprocessing.set_start_method('spawn')"});
}

}  // namespace

std::string install_for(const CheckContext& context, const Program& program, Package package) {
    if (program.foreign_machine.empty()) return context.fixes.install(package);
    if (program.foreign_machine == "i386") return context.fixes.install_32_bit(package);
    if (context.is_macos() && package == Package::pocl)
        return MacosPackages(context.facts.system).brew_for(program.foreign_machine, "pocl");
    return fmt::format("install a loader and a driver that are built for {}",
                       program.foreign_machine);
}

bool concerns_loader(const LinkProblem& link) {
    return (!link.chain.empty() && is_loader_name(link.chain.back())) ||
           api::find_function(link.symbol);
}

void check_unexamined(CheckContext& context) {
    if (const auto& system = context.facts.system;
        system.is_of_process && system.has_no_new_privs) {
        context.add({Id::process_unexamined,
                     Severity::note,
                     "the process has no_new_privs set, so it may be under Landlock",
                     {"Landlock's rules cannot be read, so the drivers were tested without them"},
                     "",
                     true});
    }
    if (!context.facts.unexamined) return;
    const auto& [id, reason, service] = *context.facts.unexamined;
    const auto doctor = context.fixes.anycl("doctor");
    const auto as_it_starts =
        service.empty() ? fmt::format("start `{}` the way that the process is started", doctor)
                        : fmt::format("run `{}` from an ExecStartPre= line of its unit", doctor);
    // sudo has a PATH of its own, without the user's folders.
    const auto for_root = context.facts.system.standalone_command == "anycl" &&
                                  os::is_posix(context.facts.system.kind)
                              ? R"sh("$(command -v anycl)" doctor)sh"
                              : doctor;
    context.add(
        {Id::process_unexamined,
         Severity::error,
         fmt::format("process {} could not be examined with its own namespaces and credentials",
                     id),
         {reason, "the rest of this report is about the doctor's own process"},
         context.facts.system.is_root
             ? as_it_starts
             : context.fixes.with_advice(
                   context.fixes.as_root(fmt::format("{} --pid {}", for_root, id)),
                   fmt::format("or {}", as_it_starts))});
}

void check_program(CheckContext& context, const Program& program) {
    if (context.is_macos() && check_mac_program(context, program)) return;
    check_own_libraries(context, program);
    for (const Driver& driver : context.facts.drivers) {
        if (driver.candidate.is_kept()) check_driver_in_program(context, program, driver);
    }
    check_fork(context, program);
    check_images(context, program);
    check_loader_of(context, program);
}

}  // namespace anycl::doctor
