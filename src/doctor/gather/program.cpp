// Finds out which loader a Linux program gets, what that loader lacks, and which devices it would
// list.
#include <algorithm>

#include "api/functions.hpp"
#include "discovery/installation.hpp"
#include "doctor/gather/links.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/gather/program_libraries.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

const Strings loader_names{"libOpenCL.so.1", "libOpenCL.so"};

std::string inherited_driver(const Target& target, const std::vector<Driver>& drivers) {
    for (const Driver& driver : drivers) {
        if (driver.devices.empty()) continue;
        const auto is_it = [&driver](const std::string& path) {
            return os::is_same_file(path, driver.candidate.library);
        };
        if (std::ranges::any_of(target.mapped, is_it) &&
            std::ranges::any_of(target.mapped_in_parent, is_it))
            return driver.candidate.library;
    }
    return {};
}

class ProgramInspector {
public:
    explicit ProgramInspector(const Target& target)
        : process_{.environment = target.environment, .loaded = target.mapped},
          program_{.path = target.started_as} {
        const auto interface = binary::read_interface(target.path);
        if (!interface) throw BadTarget(target.path + ' ' + interface.error);
        const auto extension = find_pyopencl(target);
        if (!extension.empty()) process_.host = target.path;
        graph_ =
            graph_in(binary::Format::elf, extension.empty() ? target.path : extension, process_);
        if (interface.value.is_program) process_.host = target.path;
        program_.links = link_problems(graph_, target.environment);
        program_.user = extension.empty() ? target.path : extension;
        if (graph_.machine != own_machine()) program_.foreign_machine = graph_.machine;
    }

    void find_loader() {
        if (const auto linked = graph_.find("libOpenCL")) {
            const auto chain = graph_.chain_to(*linked);
            if (chain.size() > 1) program_.user = graph_.modules[chain[chain.size() - 2]].file.path;
            take(graph_.modules[*linked]);
        } else if (!take_mapped()) {
            find_opened();
        }
        if (program_.loader || program_.loader_names.empty()) return;
        for (const auto& name : loader_names) {
            if (const auto module = open(name); module && !module->file.path.empty())
                program_.other_loader = module->file.path;
        }
    }

    /// Returns a host whose probes preload the program's libraries.
    discovery::Host host_as_in_program(const discovery::Host& host) const {
        const bool can_load = graph_.loads() && program_.foreign_machine.empty();
        return can_load && !program_.loader_names.empty() ? with_libraries_of(graph_, host) : host;
    }

    void list_through_loader(discovery::Host host) {
        program_.functions = functions_imported_by(program_.user);
        // PyOpenCL sets this variable for its bundled loader, which then finds the drivers of
        // wheels.
        if (text::contains(program_.user, "/pyopencl/"))
            host.environment.set("PYOPENCL_HOME", os::parent(program_.user));
        if (program_.loader) try_loader(*program_.loader, host);
    }

    /// The program's libraries replace a driver's own libraries of the same name, and may be too
    /// old for it.
    void test_drivers_in_program(const std::vector<Driver>& drivers, const discovery::Host& host,
                                 const Progress& progress) {
        if (!graph_.loads()) return;
        if (!program_.foreign_machine.empty()) {
            find_foreign_drivers(drivers);
            return;
        }
        auto process = process_;
        process.opens_lazily = true;
        for (const auto& module : graph_.modules) {
            if (!module.in_host && !module.file.path.empty() && module.file.path != process.host)
                process.loaded.push_back(module.file.path);
        }
        auto libraries = process.loaded;
        std::vector<Driver> loadable;
        for (const Driver& driver : drivers) {
            if (driver.devices.empty() || driver.needs_program) continue;
            const auto graph = binary::resolve(driver.candidate.library, process);
            if (!graph) continue;
            if (!graph.value.loads()) {
                program_.driver_links[driver.candidate.library] =
                    link_problems(graph.value, process.environment);
                continue;
            }
            loadable.push_back(driver);
            for (const auto& module : graph.value.modules) {
                const bool is_programs =
                    module.in_host || (module.file.found_by == binary::FoundBy::rpath &&
                                       os::is_same_file(module.file.named_by, process.host));
                if (is_programs) libraries.push_back(module.file.path);
            }
        }
        if (!program_.loader_names.empty())
            program_.clashes = gather_clashes(libraries, host, loadable, progress);
    }

    Program finish() && { return std::move(program_); }

private:
    /// A bare name in a manifest resolves, in each program, to the library of that program's
    /// architecture.
    void find_foreign_drivers(const std::vector<Driver>& drivers) {
        for (const Driver& driver : drivers) {
            const auto& name = driver.candidate.name;
            if (name.empty() || !driver.candidate.is_registered()) continue;
            const auto path = open(name).value_or(binary::Module{}).file.path;
            if (binary::read_interface(path).value.machine == program_.foreign_machine)
                program_.foreign_drivers.push_back(path);
        }
    }

    void take(const binary::Module& module) {
        program_.loader_names.push_back(module.name);
        if (!program_.loader && !module.file.path.empty()) program_.loader = inspect_loader(module);
    }

    bool take_mapped() {
        for (const auto& path : process_.loaded) {
            if (!os::file_name(path).starts_with("libOpenCL")) continue;
            take({os::file_name(path), {path, binary::FoundBy::loaded}});
            break;
        }
        return program_.loader.has_value();
    }

    void find_opened() {
        for (const auto& module : graph_.modules) {
            if (module.in_host || module.file.path.empty()) continue;
            const auto names = names_in(module.file.path, loader_names);
            for (const auto& name : names) take(open(name).value_or(binary::Module{name}));
            if (names.empty()) continue;
            program_.user = module.file.path;
            return;
        }
    }

    /// A library that is examined alone gets the search path of a program with no RPATH.
    std::optional<binary::Module> open(const std::string& name) const {
        auto process = process_;
        if (process.host.empty()) process.host = discovery::find_own_file(discovery::helper_file);
        const auto graph = binary::resolve_name(name, process);
        return graph ? std::optional(graph.value.modules[graph.value.root]) : std::nullopt;
    }

    binary::Process process_;
    binary::Graph graph_;
    Program program_;
};

}  // namespace

binary::Graph graph_in(binary::Format format, const std::string& path,
                       const binary::Process& process) {
    auto graph = binary::resolve(path, process);
    if (!graph) throw BadTarget(graph.error);
    if (graph.value.format == format) return std::move(graph.value);
    const char* system = graph.value.format == binary::Format::elf  ? "Linux"
                         : graph.value.format == binary::Format::pe ? "Windows"
                                                                    : "macOS";
    throw BadTarget(text::concat(path, " is for ", system, "; `anycl deps` can examine it here"));
}

std::string own_machine() {
    return binary::read_interface(discovery::find_own_file(discovery::helper_file)).value.machine;
}

Strings functions_imported_by(const std::string& path) {
    auto names = binary::read_interface(path).value.imports;
    std::erase_if(names, [](const auto& name) { return !api::find_function(name); });
    return names;
}

Strings names_in(const std::string& path, Strings names) {
    const auto bytes = os::read_file(path, largest_scanned).value;
    std::erase_if(names,
                  [&bytes](const auto& name) { return !text::contains(bytes, name + '\0'); });
    return names;
}

Program gather_program(const Target& target, const discovery::Host& host, Facts& facts,
                       const Progress& progress) {
    switch (host.system) {
        case os::System::gnu_linux: break;
        case os::System::windows: return gather_windows_program(target, host);
        case os::System::macos: return gather_macos_program(target, host, facts);
    }
    ProgramInspector inspector(target);
    inspector.find_loader();
    const auto as_in_program = inspector.host_as_in_program(host);
    retry_with_program(facts, as_in_program, progress);
    inspector.list_through_loader(as_in_program);
    inspector.test_drivers_in_program(facts.drivers, as_in_program, progress);
    auto program = std::move(inspector).finish();
    program.inherited_driver = inherited_driver(target, facts.drivers);
    return program;
}

}  // namespace anycl::doctor
