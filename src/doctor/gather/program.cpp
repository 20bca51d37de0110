// Which loader a program gets, what that loader lacks, and what it would list.
#include <algorithm>

#include "discovery/installation.hpp"
#include "discovery/prober.hpp"
#include "doctor/gather/links.hpp"
#include "doctor/gather/parts.hpp"
#include "os/library_file.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using namespace std::string_literals;

constexpr std::size_t largest_scanned = 512 << 20;
const Strings loader_names{"libOpenCL.so.1", "libOpenCL.so"};

binary::Graph elf_graph(const std::string& path, const binary::Process& process) {
    auto graph = binary::resolve(path, process);
    if (!graph) throw BadSubject(graph.error);
    if (graph.value.format != binary::Format::elf) {
        throw BadSubject(path + " is for Windows; `anycl deps` can examine it here");
    }
    return std::move(graph.value);
}

/// Finding the package imports none of it.
std::string find_pyopencl(const Subject& subject) {
    if (!os::file_name(subject.path).starts_with("python")) return {};
    for (const auto& path : subject.mapped) {
        if (text::contains(path, "/pyopencl/_cl.")) return path;
    }
    // The first entry of sys.path is the working directory, where anything may lie.
    constexpr const char* script =
        "import sys; sys.path[:] = [p for p in sys.path if p]; import importlib.util as u; "
        "print(u.find_spec('pyopencl').submodule_search_locations[0])";
    const auto result =
        os::run({{subject.started_as, "-c", script}, subject.environment, os::Seconds(20)});
    const auto lines = text::split(result.output, "\n");
    if (!result.succeeded() || lines.empty()) return {};
    const auto modules = os::find_matches(lines.back(), "_cl*.so");
    return modules.empty() ? "" : modules.front();
}

/// The loader's names that stand in a file as whole strings, ready for dlopen().
Strings names_in(const std::string& path) {
    const auto bytes = os::read_file(path, largest_scanned).value;
    auto names = loader_names;
    std::erase_if(names,
                  [&bytes](const auto& name) { return !text::contains(bytes, name + '\0'); });
    return names;
}

Loader describe_loader(const binary::Module& module) {
    Loader loader{.path = module.file.path, .how = module.file.how()};
    for (const auto& copy : module.shadowed) {
        if (copy.defect.empty()) loader.shadowed.push_back(copy.path);
    }
    for (const auto& string : text::split(os::read_file(loader.path, 64 << 20).value, "\0"s)) {
        const bool is_variable =
            (string.starts_with("OCL_ICD_") || string.starts_with("OPENCL_VENDOR") ||
             string == "PYOPENCL_HOME") &&
            !text::contains(string, " ");
        if (is_variable) loader.variables.push_back(string);
        if (string.starts_with('/') && text::contains(string, "/vendors"))
            loader.folders.push_back(string);
        loader.is_anycl = loader.is_anycl || string == discovery::variable::devices;
    }
    return loader;
}

class Examination {
public:
    explicit Examination(const Subject& subject)
        : process_{.environment = subject.environment, .loaded = subject.mapped},
          program_{.path = subject.started_as} {
        const auto interface = binary::read_interface(subject.path);
        if (!interface) throw BadSubject(subject.path + ' ' + interface.error);
        const auto extension = find_pyopencl(subject);
        if (!extension.empty()) process_.host = subject.path;
        graph_ = elf_graph(extension.empty() ? subject.path : extension, process_);
        if (interface.value.is_program) process_.host = subject.path;
        program_.links = link_problems(graph_);
        program_.user = extension.empty() ? subject.path : extension;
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

    void list_through_loader(const discovery::Host& host) {
        if (!program_.loader || program_.loader->is_anycl) return;
        if (os::inspect_library(program_.loader->path).state != os::LibraryFile::State::loadable)
            return;
        auto command =
            discovery::Prober(host).command_for(Strings{"--loader", program_.loader->path});
        // PyOpenCL sets this for its own loader, which then finds the drivers of wheels.
        if (text::contains(program_.user, "/pyopencl/"))
            command.environment.set("PYOPENCL_HOME", os::parent(program_.user));
        program_.loader->verdict =
            discovery::verdict_of(discovery::transcript_of(os::run(command), command.timeout));
    }

    /// The program's libraries win over a driver's own by name, and may be too old for it.
    void resolve_drivers(const std::vector<Driver>& drivers) {
        auto process = process_;
        process.opens_lazily = true;
        for (const auto& module : graph_.modules) {
            if (!module.in_host && !module.file.path.empty() && module.file.path != process.host)
                process.loaded.push_back(module.file.path);
        }
        for (const Driver& driver : drivers) {
            if (driver.devices.empty() || !graph_.loads()) continue;
            const auto graph = binary::resolve(driver.candidate.library, process);
            if (graph && !graph.value.loads())
                program_.driver_links[driver.candidate.library] = link_problems(graph.value);
        }
    }

    Program finish() && { return std::move(program_); }

private:
    void take(const binary::Module& module) {
        program_.loader_names.push_back(module.name);
        if (!program_.loader && !module.file.path.empty())
            program_.loader = describe_loader(module);
    }

    bool take_mapped() {
        for (const auto& path : process_.loaded) {
            if (!os::file_name(path).starts_with("libOpenCL")) continue;
            take({os::file_name(path), {path, binary::Route::loaded}});
            break;
        }
        return program_.loader.has_value();
    }

    void find_opened() {
        for (const auto& module : graph_.modules) {
            if (module.in_host || module.file.path.empty()) continue;
            const auto names = names_in(module.file.path);
            for (const auto& name : names) take(open(name).value_or(binary::Module{name}));
            if (names.empty()) continue;
            program_.user = module.file.path;
            return;
        }
    }

    /// A library that is examined alone gets the search of a program with no RPATH.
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

Program gather_program(const Subject& subject, const discovery::Host& host,
                       const std::vector<Driver>& drivers) {
    Examination examination(subject);
    examination.find_loader();
    examination.list_through_loader(host);
    examination.resolve_drivers(drivers);
    return std::move(examination).finish();
}

}  // namespace anycl::doctor
