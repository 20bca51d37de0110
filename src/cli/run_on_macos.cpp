#include "cli/run_on_macos.hpp"

#include <algorithm>
#include <array>

#include "cli/own_files.hpp"
#include "cli/terminal.hpp"
#include "discovery/installation.hpp"
#include "doctor/fix_builder.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/macos_packages.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

/// /usr/bin/env is protected, so where it would only look a script's interpreter up, that is done
/// here.
void bypass_env(std::vector<std::string>& arguments, doctor::Target& target) {
    if (target.scripts.size() != 1) return;
    auto words = doctor::interpreter_line_of(target.scripts.front());
    if (words.size() < 2 || words[0] != "/usr/bin/env" ||
        os::file_name(words[1]) != os::file_name(target.path))
        return;
    words.erase(words.begin());
    arguments.front() = target.scripts.front();
    arguments.insert(arguments.begin(), words.begin(), words.end());
    target.is_started_directly = true;
}

/// `python -m anycl` puts anycl's package in PyOpenCL's place, and that needs no loader.
bool runs_anycls_package(const std::vector<std::string>& arguments) {
    return !std::ranges::search(arguments, std::array{"-m", "anycl"}).empty();
}

std::string why_unreachable(const doctor::Program& program) {
    if (program.loader && program.loader->is_anycl) return {};
    if (program.uses_framework())
        return program.user + " is bound to Apple's OpenCL framework, which nothing can redirect";
    if (const auto& protection = program.protection) {
        return text::concat("macOS strips DYLD_LIBRARY_PATH, because ", protection->file, ' ',
                            protection->reason);
    }
    if (!program.foreign_machine.empty())
        return text::concat(program.path, " is for ", program.foreign_machine,
                            ", and this anycl is not");
    if (program.loader_names.empty()) return {};
    return text::concat(program.user, " asks for a loader by another name, ",
                        program.loader_names.front());
}

std::string way_to_loader(const doctor::Program& program, const doctor::System& system,
                          const os::Environment& environment) {
    const doctor::Facts facts{.system = system};
    const auto fixes = doctor::macos_fix_builder(facts);
    if (program.uses_framework() || program.protection || !program.foreign_machine.empty())
        return fixes->use_anycl(program);
    const auto folder = text::split(environment.get("DYLD_LIBRARY_PATH"), ":").at(0);
    const auto loader = os::join(folder, discovery::loader_file_on(os::System::macos));
    return fixes->with_advice(
        text::concat("mkdir -p ~/.anycl-lib && ln -sf ", fixes->quote(loader), " ~/.anycl-lib/",
                     fixes->quote(os::file_name(program.loader_names.front())),
                     " && export DYLD_LIBRARY_PATH=~/.anycl-lib"),
        "then try again");
}

}  // namespace

void put_loader_on_dyld_path(const std::string& folder, os::Environment& environment) {
    // Programs that open the loader ask for this name. It is a link, which neither a wheel nor the
    // standalone command can hold.
    constexpr std::string_view unversioned = "libOpenCL.dylib";
    if (!os::exists(os::join(folder, unversioned))) {
        const auto loader = os::join(folder, discovery::loader_file_on(os::System::macos));
        const auto other = folder_with_link(unversioned, loader, environment);
        if (!other.empty()) environment.prepend("DYLD_LIBRARY_PATH", other);
    }
    environment.prepend("DYLD_LIBRARY_PATH", folder);
}

MacosRun plan_macos_run(const std::vector<std::string>& arguments, const discovery::Host& host,
                        const doctor::System& system) {
    MacosRun run{arguments};
    if (os::find_program(arguments.front(), host.environment).empty()) return run;
    try {
        auto target = doctor::target_of_program(arguments.front(), host.environment);
        bypass_env(run.arguments, target);
        if (runs_anycls_package(arguments)) return run;
        // A universal program starts as the architecture of its parent.
        const auto program = doctor::inspect_macos_program(
            target, host, system, doctor::MacosPackages(system).own_machine());
        const auto why = why_unreachable(program);
        if (why.empty()) return run;
        run.obstacle = why + "\n  fix: " + way_to_loader(program, system, host.environment);
        // A shell, a Python or a library's user may never call OpenCL, or may call it through
        // anycl's own library.
        run.is_refused = program.user == target.path && !program.functions.empty();
    } catch (const doctor::BadTarget&) {
        // The attempt to start such a file says best what is wrong with it.
        return run;
    }
    return run;
}

os::StartFailure run_on_macos(const std::vector<std::string>& arguments,
                              const os::Environment& environment, const Starter& start) {
    auto host = discovery::Host::current();
    host.set_environment(environment);
    put_loader_on_dyld_path(loader_folder(environment), host.environment);
    const auto run = plan_macos_run(arguments, host, doctor::gather_system(host));
    if (run.is_refused) return {.reason = run.obstacle};
    if (!run.obstacle.empty())
        print_error("the program may not get anycl's loader: " + run.obstacle);
    return start(run.arguments, host.environment, {});
}

}  // namespace anycl::cli
