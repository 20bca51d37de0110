// Finds out which OpenCL.dll a Windows program gets, what that DLL lacks, and in which folder a
// better one would be found first.
#include <algorithm>

#include "discovery/installation.hpp"
#include "discovery/locator.hpp"
#include "discovery/windows_sources.hpp"
#include "doctor/gather/links.hpp"
#include "doctor/gather/parts.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using binary::FoundBy;

constexpr const char* loader_dll = "OpenCL.dll";

/// A wheel that bundles a loader has it under a name such as opencl-9c0d8560.dll.
bool is_loader_name(const std::string& path) {
    const auto name = text::lower(os::file_name(path));
    const auto parts = text::split(name, "-.");
    const bool has_hash = parts.size() == 3 && parts[1].size() >= 8 &&
                          parts[1].find_first_not_of("0123456789abcdef") == std::string::npos;
    return name == text::lower(loader_dll) || (has_hash && parts[0] == "opencl");
}

std::optional<std::size_t> linked_loader(const binary::Graph& graph) {
    const auto found = std::ranges::find_if(graph.modules, is_loader_name, &binary::Module::name);
    if (found == graph.modules.end()) return std::nullopt;
    return found - graph.modules.begin();
}

/// A program starts without its delay-loaded DLLs, so of those only the loader matters to the
/// doctor.
std::vector<LinkProblem> problems_that_matter(binary::Graph graph) {
    const auto loader = linked_loader(graph);
    std::erase_if(graph.problems, [&loader](const binary::Problem& problem) {
        return problem.effect == binary::Problem::Effect::stops_call && problem.library != loader;
    });
    return link_problems(graph);
}

/// A Python's files reveal its load mode only roughly, as builds of one release differ and start-up
/// scripts add folders. So if the interpreter does load some OpenCL.dll, that result overrides the
/// prediction.
binary::Graph extension_graph(const Target& python, const std::string& extension,
                              binary::Process& process) {
    process.host = python.path;
    auto graph = graph_in(binary::Format::pe, extension, process);
    const auto loader = graph.find(loader_dll);
    if (!loader || !python.mapped.empty()) return graph;
    const auto taken = loader_taken_by(python, extension);
    if (taken.empty() || os::is_same_file(taken, graph.modules[*loader].file.path)) return graph;
    process.loaded.push_back(taken);
    return graph_in(binary::Format::pe, extension, process);
}

/// Returns the first of the program's own files that contains the loader's name, which it may pass
/// to LoadLibrary.
std::string opener_in(const binary::Graph& graph, const os::WindowsSetup& windows) {
    for (const auto& module : graph.modules) {
        const auto& path = module.file.path;
        const bool is_own =
            &module == &graph.modules[graph.root] || !os::is_within(path, windows.folders.windows);
        if (module.in_host || path.empty() || !is_own) continue;
        const auto bytes = text::lower(os::read_file(path, largest_scanned).value);
        if (holds_text(bytes, text::lower(loader_dll))) return path;
    }
    return {};
}

/// Fills in the program's `user`, `load_mode` and `winning_folder`, and returns the loader that it
/// gets.
std::optional<binary::Module> find_windows_loader(Program& program, const binary::Graph& graph,
                                                  binary::Process process,
                                                  const os::WindowsSetup& windows) {
    program.winning_folder = os::parent(graph.modules[0].file.path);
    if (const auto linked = linked_loader(graph)) {
        const auto chain = graph.chain_to(*linked);
        if (chain.size() > 1) program.user = graph.modules[chain[chain.size() - 2]].file.path;
        program.load_mode = text::concat(name_of(*graph.mode), " (", graph.mode_reason, ')');
        program.winning_folder = os::parent(graph.first_searched_for(*linked).file.path);
        return graph.modules[*linked];
    }
    for (const auto& path : process.loaded) {
        if (is_loader_name(path))
            return binary::Module{os::file_name(path), {path, FoundBy::loaded}};
    }
    const auto opener = opener_in(graph, windows);
    if (opener.empty()) return std::nullopt;
    program.user = opener;
    process.host = graph.modules[0].file.path;
    const auto opened = binary::resolve_name(loader_dll, process);
    return opened ? opened.value.modules[opened.value.root] : binary::Module{loader_dll};
}

/// Each word size has registry values of its own.
Strings drivers_for_machine(const std::string& machine, discovery::Host host) {
    host.windows.is_wow = machine == "i386";
    Strings paths;
    for (const auto& source : discovery::windows_sources(host.windows)) {
        const auto path = discovery::Locator(host).locate(source.library(), "", "").path;
        if (!source.is_switched_off && binary::read_interface(path).value.machine == machine)
            paths.push_back(path);
    }
    return paths;
}

}  // namespace

Program gather_windows_program(const Target& target, const discovery::Host& host) {
    binary::Process process{.environment = target.environment, .loaded = target.mapped};
    const auto extension = find_pyopencl(target);
    const auto graph = extension.empty() ? graph_in(binary::Format::pe, target.path, process)
                                         : extension_graph(target, extension, process);
    Program program{.path = target.started_as,
                    .user = extension.empty() ? target.path : extension,
                    .links = problems_that_matter(graph)};
    if (graph.machine != own_machine() && !graph.machine.empty()) {
        program.foreign_machine = graph.machine;
        program.foreign_drivers = drivers_for_machine(graph.machine, host);
    }
    const auto module = find_windows_loader(program, graph, process, host.windows);
    if (!module) return program;
    program.loader_names = {module->name};
    program.functions = functions_imported_by(program.user);
    const auto first = os::join(program.winning_folder, module->name);
    if (os::exists(first) && !os::is_same_file(first, module->file.path))
        program.passed_over = first;
    if (module->file.path.empty()) return program;
    program.loader = inspect_loader(*module);
    try_loader(*program.loader, host);
    return program;
}

}  // namespace anycl::doctor
