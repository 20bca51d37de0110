// Finds out whether a Mac's program gets a loader or Apple's framework, as which architecture it
// runs, and whether it is given the DYLD_ variables.
#include <algorithm>

#include "binary/macos_folders.hpp"
#include "discovery/sources.hpp"
#include "doctor/gather/links.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/macos_packages.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::string_view system_integrity = "is under System Integrity Protection";

bool names_framework(const std::string& name) {
    return text::contains(name, "OpenCL.framework/") && name.ends_with("/OpenCL");
}

Loader framework_as_loader(std::string how) {
    return {.path = std::string(discovery::apple_framework),
            .how = std::move(how),
            .is_driver = true,
            .version = "1.2"};
}

class MacosInspector {
public:
    MacosInspector(const Target& target, const discovery::Host& host, const System& system,
                   std::string_view machine)
        : target_(target),
          system_(system),
          process_{.environment = target.environment,
                   .root = host.root,
                   .system_version = system.release},
          program_{.path = target.started_as} {
        const auto interface = binary::read_interface(target.path, std::string(machine));
        if (!interface) throw BadTarget(target.path + ' ' + interface.error);
        // Apple builds its own programs for arm64e, a variant that is native all the same.
        process_.machine = interface.value.machine == "arm64e" ? mac_arm : interface.value.machine;
        is_program_ = interface.value.is_program;
    }

    Program inspect() && {
        find_protection();
        const auto extension = find_pyopencl(target_);
        program_.user = extension.empty() ? target_.path : extension;
        // /usr/bin/python3 only starts the Python of the developer tools.
        if (!extension.empty() && !is_part_of_macos()) process_.host = target_.path;
        const auto graph = graph_in(binary::Format::macho, program_.user, process_);
        if (is_program_) process_.host = target_.path;
        program_.links = link_problems(graph);
        if (program_.protection) find_libraries_in_variables();
        if (process_.machine != MacosPackages(system_).own_machine())
            program_.foreign_machine = process_.machine;
        program_.is_translated = system_.is_apple_silicon && process_.machine == mac_intel;
        if (!take_linked(graph)) find_opened(graph);
        if (!program_.loader_names.empty())
            program_.functions = functions_imported_by(program_.user);
        return std::move(program_);
    }

private:
    bool is_part_of_macos() const {
        const auto real = os::real_path(target_.path);
        const auto root = process_.root.empty() ? "" : os::real_path(process_.root);
        return real.starts_with(root) &&
               binary::is_protected_macos_program(real.substr(root.size()));
    }

    /// Returns why dyld drops the variables for the binary itself, or "" if it does not.
    std::string restriction() const {
        constexpr std::uint32_t setuid_or_setgid = 06000;
        if (!is_program_) return {};
        if (is_part_of_macos()) return std::string(system_integrity);
        if (os::status(target_.path).value_or(os::FileStatus{}).permissions & setuid_or_setgid)
            return "is setuid or setgid";
        auto process = process_;
        process.environment.set("DYLD_LIBRARY_PATH", "/var/empty");
        return binary::resolve(target_.path, process).value.ignored_variables.empty()
                   ? ""
                   : "has the hardened runtime or a __RESTRICT segment";
    }

    /// dyld removes the variables from a protected process, so its children lack them too.
    void find_protection() {
        const auto& scripts = target_.scripts;
        // A script such as pyenv's python only stands for the interpreter.
        const bool is_interpreted = !scripts.empty() && (!discovery::is_python(scripts.front()) ||
                                                         scripts.front().ends_with(".py"));
        Protection protection{program_.path, restriction(), is_interpreted ? scripts.front() : ""};
        for (const auto& script : target_.is_started_directly ? Strings{} : scripts) {
            const auto words = interpreter_line_of(script);
            if (!protection.reason.empty() || words.empty() ||
                !binary::is_protected_macos_program(words.front()))
                continue;
            protection.file = words.front();
            protection.reason = system_integrity;
        }
        if (protection.reason.empty()) return;
        program_.protection = std::move(protection);
        for (const auto& [name, value] : target_.environment.variables()) {
            if (name.starts_with("DYLD_")) process_.environment.unset(name);
        }
    }

    /// Finds the libraries that the program would get if it kept its variables.
    void find_libraries_in_variables() {
        for (LinkProblem& link : program_.links) {
            for (const char* variable : {"DYLD_FALLBACK_LIBRARY_PATH", "DYLD_LIBRARY_PATH"}) {
                for (const auto& folder : text::split(target_.environment.get(variable), ":")) {
                    const auto copy = os::join(folder, os::file_name(link.chain.back()));
                    if (link.path.empty() && os::is_file(process_.root + copy))
                        link.would_do = copy;
                }
            }
        }
    }

    void take(const binary::Module& module) {
        program_.loader_names.push_back(module.name);
        if (program_.loader) return;
        if (names_framework(module.name)) {
            program_.loader = framework_as_loader("named by path");
        } else if (!module.file.path.empty()) {
            program_.loader = inspect_loader(module);
        } else if (module.file.found_by == binary::FoundBy::left_to_host) {
            program_.loader = {.path = module.name, .how = module.file.how()};
        }
    }

    /// A loader counts before the framework, which a library such as OpenCV's may bring along.
    bool take_linked(const binary::Graph& graph) {
        const auto& modules = graph.modules;
        auto linked = graph.find("libOpenCL");
        const auto framework =
            std::ranges::find_if(modules, names_framework, &binary::Module::name);
        if (!linked && framework != modules.end()) linked = framework - modules.begin();
        if (!linked) return false;
        if (const auto chain = graph.chain_to(*linked); chain.size() > 1)
            program_.user = modules[chain[chain.size() - 2]].file.path;
        take(modules[*linked]);
        return true;
    }

    /// A portable program holds every system's names. Which it tries first cannot be seen, so the
    /// framework counts unless a loader would be found.
    void find_opened(const binary::Graph& graph) {
        const Strings known{"libOpenCL.1.dylib", "libOpenCL.dylib", "OpenCL.framework/OpenCL",
                            "OpenCL.framework/Versions/A/OpenCL",
                            "OpenCL.framework/Versions/Current/OpenCL"};
        for (const auto& module : graph.modules) {
            if (module.in_host || module.file.path.empty()) continue;
            const auto names = names_in(module.file.path, known);
            for (const auto& name : names) take(open(name));
            if (names.empty()) continue;
            program_.user = module.file.path;
            return;
        }
    }

    binary::Module open(const std::string& name) const {
        if (process_.host.empty()) return {name, {.found_by = binary::FoundBy::left_to_host}};
        const auto graph = binary::resolve_name(name, process_);
        return graph && graph.value.modules[graph.value.root].file.defect.empty()
                   ? graph.value.modules[graph.value.root]
                   : binary::Module{name};
    }

    const Target& target_;
    const System& system_;
    binary::Process process_;
    bool is_program_ = false;
    Program program_;
};

}  // namespace

Program inspect_macos_program(const Target& target, const discovery::Host& host,
                              const System& system, std::string_view machine) {
    return MacosInspector(target, host, system, machine).inspect();
}

Program gather_macos_program(const Target& target, const discovery::Host& host,
                             const Facts& facts) {
    const auto machine = MacosPackages(facts.system).native_machine();
    auto program = inspect_macos_program(target, host, facts.system, machine);
    for (const Driver& driver : facts.drivers) {
        const auto& library = driver.candidate.library;
        const auto slices = binary::read_interface(library).value.slices;
        if (std::ranges::count(slices, program.foreign_machine) > 0)
            program.foreign_drivers.push_back(library);
    }
    if (program.loader && !program.uses_framework()) try_loader(*program.loader, host);
    return program;
}

}  // namespace anycl::doctor
