#include "doctor/gather/program_libraries.hpp"

#include <algorithm>

#include "discovery/installation.hpp"
#include "discovery/prober.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/gather/provenance.hpp"
#include "os/library_file.hpp"

namespace anycl::doctor {
namespace {

/// Adds each library after its dependencies, which the probe helper would otherwise seek in other
/// folders.
void add_in_order(const binary::Graph& graph, std::size_t index, std::vector<bool>& seen,
                  Strings& paths) {
    if (seen[index]) return;
    seen[index] = true;
    const auto& module = graph.modules[index];
    for (const auto& need : module.needs) add_in_order(graph, need.module, seen, paths);
    const auto& path = module.file.path;
    // The first module is the program, and the root may be a plugin that only the program can load.
    if (index != 0 && index != graph.root && !is_irreplaceable(path) &&
        os::inspect_library(path).state == os::LibraryFile::State::loadable)
        paths.push_back(path);
}

/// A library may crash or end the process when it starts without its program.
bool helper_starts(const discovery::Host& host) {
    const auto no_driver = discovery::find_own_file(discovery::helper_file);
    const auto command = discovery::Prober(host).command_for(Strings{no_driver});
    return os::run(command).succeeded();
}

}  // namespace

discovery::Host with_libraries_of(const binary::Graph& graph, discovery::Host host) {
    std::vector<bool> seen(graph.modules.size());
    Strings libraries;
    add_in_order(graph, 0, seen, libraries);
    add_in_order(graph, graph.root, seen, libraries);
    host.program_libraries = libraries;
    if (libraries.empty() || helper_starts(host)) return host;

    host.program_libraries.clear();
    for (auto& path : libraries) {
        host.program_libraries.push_back(std::move(path));
        if (!helper_starts(host)) host.program_libraries.pop_back();
    }
    return host;
}

void retry_with_program(Facts& facts, const discovery::Host& host, const Progress& progress) {
    const auto may_be_helped = [](const Driver& driver) {
        return !driver.links.empty() || !driver.strays.empty() ||
               (driver.primary_verdict().fault && driver.candidate.fate != discovery::Fate::hung);
    };
    if (host.program_libraries.empty() || std::ranges::none_of(facts.drivers, may_be_helped))
        return;
    for (Driver& retried : gather_drivers(host, facts.hardware, progress)) {
        const auto first = std::ranges::find_if(facts.drivers, [&retried](const Driver& driver) {
            return driver.candidate.source == retried.candidate.source &&
                   driver.candidate.library == retried.candidate.library;
        });
        if (first == facts.drivers.end() || retried.working_devices() <= first->working_devices())
            continue;
        *first = std::move(retried);
        first->needs_program = true;
    }
}

}  // namespace anycl::doctor
