#include "cli/deps.hpp"

#include <nlohmann/json.hpp>

#include "api/functions.hpp"
#include "cli/deps_report.hpp"
#include "cli/exit_status.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

std::vector<std::string> entries_of(const std::vector<std::string>& lists) {
    return text::split(text::join(lists, ";"), ";");
}

binary::Process process_for(const DepsOptions& options) {
    if (!options.sysroot.empty() && !os::is_folder(options.sysroot)) {
        throw UsageError(text::concat("--sysroot: ", options.sysroot, " is not a folder"));
    }
    binary::Process process{
        .host = options.host,
        .environment = os::current_environment(),
        .root = options.sysroot,
        .working_folder = options.working_folder,
        .opens_lazily = options.lazy,
        .mode = binary::parse_load_mode(options.load_mode),
        .path = entries_of(options.path),
        .dll_folders = entries_of(options.dll_folders),
        .machine = binary::parse_macos_machine(options.architecture).value_or(""),
        .system_version = options.macos};
    if (!options.architecture.empty() && process.machine.empty()) {
        throw UsageError(text::concat("--arch: '", options.architecture,
                                      "' is none of arm64, arm64e, x86_64, i386, ppc, ppc64"));
    }
    if (!options.macos.empty() && !binary::parse_macos_version(options.macos)) {
        throw UsageError(text::concat("--macos: '", options.macos, "' is not a release like 13.6"));
    }
    if (!options.load_mode.empty() && !process.mode) {
        throw UsageError(text::concat("--load-mode: '", options.load_mode, "' is none of ",
                                      text::join(binary::load_mode_names(), ", ")));
    }
    for (const auto& path : options.loaded) {
        const auto file = binary::read_interface(path, process.machine);
        if (!file) throw UsageError(text::concat("--loaded: ", path, ' ', file.error));
        process.loaded.push_back(os::absolute_path(path));
    }
    return process;
}

binary::Graph graph_for(const DepsOptions& options) {
    const auto process = process_for(options);
    const bool is_name = (os::is_bare_name(options.file) || options.file.starts_with('@')) &&
                         !os::exists(options.file);
    if (options.file.empty()) throw UsageError("the file's name is empty");
    auto graph = is_name && !options.host.empty() ? binary::resolve_name(options.file, process)
                                                  : binary::resolve(options.file, process);
    if (graph) return std::move(graph.value);
    const auto program = is_name ? os::find_program(options.file, process.environment) : "";
    throw UsageError(graph.error + (program.empty() ? "" : "; did you mean " + program + '?'));
}

}  // namespace

std::optional<std::string> opencl_version_of(const std::string& symbol) {
    // 32-bit Windows decorates a name as _clFinish@4, and Mach-O as _clFinish.
    const auto name = symbol.substr(0, symbol.find('@')).substr(symbol.starts_with('_') ? 1 : 0);
    const auto* function = api::find_function(name);
    if (!function) return std::nullopt;
    return function->since.text();
}

std::string_view remark_on(binary::Need::Kind kind) {
    constexpr std::array remarks{"",     "preloaded",  "delayed", "forwarded",
                                 "weak", "reexported", "upward",  "lazy"};
    return remarks.at(static_cast<std::size_t>(kind));
}

int execute(const DepsOptions& options) {
    const auto graph = graph_for(options);
    if (options.json) {
        print_json(dependency_json(graph));
    } else if (options.dot) {
        print(dependency_dot(graph));
    } else {
        print(dependency_tree(graph) +
              dependency_problems(graph, options.sysroot.empty() && os::is_linux()));
    }
    return graph.loads() ? exit_ok : exit_fault_found;
}

}  // namespace anycl::cli
