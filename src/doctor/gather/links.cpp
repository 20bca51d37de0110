#include "doctor/gather/links.hpp"

#include <algorithm>

#include "discovery/installation.hpp"
#include "discovery/known_drivers.hpp"
#include "doctor/vendors.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Kind = LinkProblem::Kind;

constexpr std::size_t most_problems = 200;

/// Returns the conda environments that contain the file, and the active conda or virtual
/// environment.
Strings environments_of(const std::string& path, const os::Environment& environment) {
    Strings prefixes;
    for (auto folder = os::parent(path); os::parent(folder) != folder;
         folder = os::parent(folder)) {
        if (os::exists(os::join(folder, "conda-meta"))) prefixes.push_back(folder);
    }
    for (const char* variable : {"CONDA_PREFIX", "VIRTUAL_ENV"}) {
        if (auto prefix = environment.get(variable); !prefix.empty())
            prefixes.push_back(std::move(prefix));
    }
    return prefixes;
}

/// Returns a copy of the library at fault that has what is missing, from a folder that the linker
/// does not search.
std::string unsearched_copy(const binary::Graph& graph, const LinkProblem& link,
                            const os::Environment& environment) {
    const auto& root = graph.modules[graph.root].file.path;
    const auto& name = link.chain.back();
    Strings copies{copy_near(root, name)};
    if (graph.format == binary::Format::elf && os::is_bare_name(name)) {
        for (const auto& prefix : environments_of(os::absolute_path(root), environment))
            copies.push_back(os::join(prefix, "lib/" + name));
    }
    for (const auto& copy : copies) {
        const auto interface = binary::read_interface(copy);
        const auto& offer = interface.value;
        if (interface && offer.machine == graph.machine && !os::is_same_file(copy, link.path) &&
            (link.version.empty() || std::ranges::count(offer.versions, link.version) > 0) &&
            (link.symbol.empty() || offer.defines(link.symbol)))
            return copy;
    }
    return {};
}

LinkProblem convert(const binary::Graph& graph, const binary::Problem& problem) {
    LinkProblem result{
        .symbol = problem.symbol, .version = problem.version, .would_do = problem.would_do};
    if (graph.format == binary::Format::macho && result.symbol.starts_with('_'))
        result.symbol.erase(0, 1);
    for (const auto index : graph.chain_to(problem.needed_by)) {
        result.chain.push_back(os::file_name(graph.modules[index].name));
    }
    if (problem.library) {
        const auto& library = graph.modules[*problem.library];
        if (*problem.library != problem.needed_by) result.chain.push_back(library.name);
        result.path = library.file.path;
        result.note = library.file.defect.empty() ? library.file.how() : library.file.defect;
        // The linker skips a copy for another architecture, which explains why it found none.
        const auto foreign = std::ranges::find_if(
            library.shadowed, [](const auto& copy) { return !copy.defect.empty(); });
        if (result.path.empty() && foreign != library.shadowed.end()) {
            return {Kind::foreign_library, result.chain, foreign->path, foreign->defect};
        }
    }
    switch (problem.kind) {
        case binary::Problem::Kind::unusable_library:
            // dyld stops at a file of another architecture, where the other linkers pass over it.
            result.kind =
                graph.format == binary::Format::macho && result.note.starts_with("is for ")
                    ? Kind::foreign_library
                    : Kind::damaged_library;
            break;
        case binary::Problem::Kind::missing_version: result.kind = Kind::missing_version; break;
        case binary::Problem::Kind::missing_symbol: result.kind = Kind::missing_symbol; break;
        default: result.kind = Kind::missing_library;
    }
    return result;
}

}  // namespace

std::string copy_near(const std::string& library, const std::string& name) {
    const auto folder = os::parent(os::real_path(library));
    for (const char* relative : {"", "../", "../lib/", "../../lib/"}) {
        const auto path = os::join(folder, relative + name);
        if (os::is_bare_name(name) && os::is_file(path))
            return os::join(os::real_path(os::parent(path)), name);
    }
    return {};
}

std::vector<LinkProblem> link_problems(const binary::Graph& graph,
                                       const os::Environment& environment) {
    std::vector<LinkProblem> problems;
    for (const auto& problem : graph.problems) {
        if (problem.effect == binary::Problem::Effect::none ||
            graph.modules[problem.needed_by].in_host)
            continue;
        if (problems.size() == most_problems) break;
        LinkProblem& link = problems.emplace_back(convert(graph, problem));
        // A library that lacks many symbols is looked for once.
        const bool is_first = problems.size() == 1 || problems.end()[-2].chain != link.chain;
        if (link.would_do.empty() && problem.library && (is_first || link.symbol.empty()))
            link.would_do = unsearched_copy(graph, link, environment);
    }
    std::ranges::stable_sort(problems, {}, &LinkProblem::kind);
    return problems;
}

std::vector<LinkProblem> run_time_problems(const std::string& driver,
                                           const std::vector<os::FailedOpen>& failed,
                                           const Strings& loaded) {
    const auto helper = os::file_name(discovery::find_own_file(discovery::helper_file));
    std::vector<LinkProblem> problems;
    for (const auto& [requester, chain] : failed) {
        const auto wanted = discovery::library_stem(chain.front());
        // Drivers try several names or versions until one loads.
        const bool found_otherwise =
            std::ranges::count(loaded, wanted, discovery::library_stem) > 0;
        if (os::file_name(requester) == helper || found_otherwise || is_optional_library(wanted)) {
            continue;
        }
        LinkProblem problem{.chain = {os::file_name(driver)},
                            .would_do = copy_near(driver, chain.back()),
                            .at_run_time = true,
                            // A library that is installed and cannot load was meant to be used.
                            .is_doubtful = chain.size() == 1};
        if (!os::is_same_file(requester, driver)) problem.chain.push_back(os::file_name(requester));
        problem.chain.insert(problem.chain.end(), chain.begin(), chain.end());
        if (problems.size() < most_problems) problems.push_back(std::move(problem));
    }
    return problems;
}

}  // namespace anycl::doctor
