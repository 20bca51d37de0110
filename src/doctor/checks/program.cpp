// What a program's own libraries and history do to OpenCL.
#include <algorithm>

#include "api/functions.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

bool is_loader_name(const std::string& name) {
    return name.starts_with("libOpenCL") || text::lower(name) == "opencl.dll";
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
                     "anycl deps " + patient.remedies.quote(program.user)});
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
    const auto name = [&patient](const std::string& path) { return patient.paths.file_name(path); };
    if (std::ranges::equal(copies, own_copies, {}, name, name)) {
        finding.fix = patient.remedies.with_advice(
            prepend("LD_PRELOAD", text::join(own_copies, ":")), "or " + finding.fix);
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

}  // namespace

std::string install_for(const Case& patient, const Program& program, Package package) {
    if (program.foreign_machine.empty()) return patient.remedies.install(package);
    if (program.foreign_machine == "i386") return patient.remedies.install_32_bit(package);
    return fmt::format("install a loader and a driver that are built for {}",
                       program.foreign_machine);
}

bool concerns_loader(const LinkProblem& link) {
    return (!link.chain.empty() && is_loader_name(link.chain.back())) ||
           api::find_function(link.symbol);
}

void check_program(Case& patient, const Program& program) {
    check_own_libraries(patient, program);
    for (const Driver& driver : patient.facts.drivers) {
        if (driver.candidate.is_kept()) check_fit(patient, program, driver);
    }
    check_fork(patient, program);
    check_loader_of(patient, program);
}

}  // namespace anycl::doctor
