// Reports the problems that share a cause as one diagnostic: a headline, the evidence, and a
// remedy.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "binary/windows_dlls.hpp"
#include "cli/deps_report.hpp"
#include "os/paths.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using binary::FoundBy;
using binary::Graph;
using binary::Problem;
using ProblemGroup = std::vector<const Problem*>;
using enum Problem::Kind;

bool is_about_whole_file(const Problem& problem) {
    return problem.kind == missing_library || problem.kind == unusable_library;
}

/// Groups the problems by cause, the most severe first. A missing symbol joins the group of its
/// missing version, which stops the load anyway.
std::vector<ProblemGroup> groups_of(const Graph& graph) {
    using Pair = std::pair<std::optional<std::size_t>, std::size_t>;
    std::set<Pair> lack_versions;
    std::map<std::tuple<Problem::Effect, bool, Pair>, ProblemGroup> groups;
    for (const auto& problem : graph.problems) {
        const bool is_whole = is_about_whole_file(problem);
        const Pair pair{problem.library, is_whole ? 0 : problem.needed_by};
        if (problem.kind == missing_version && problem.effect == Problem::Effect::stops_load) {
            lack_versions.insert(pair);
        }
        const auto effect =
            lack_versions.contains(pair) ? Problem::Effect::stops_load : problem.effect;
        groups[{effect, !is_whole, pair}].push_back(&problem);
    }
    std::vector<ProblemGroup> ordered;
    ordered.reserve(groups.size());
    for (auto& [key, group] : groups) ordered.push_back(std::move(group));
    return ordered;
}

std::string line(std::string_view label, const std::string& value) {
    constexpr std::size_t width = 12;
    return text::concat("  ", styled(Style::dim, label), std::string(width - label.size(), ' '),
                        text::printable(value), '\n');
}

std::string located(const binary::Copy& copy) {
    if (!copy.defect.empty()) return copy.path + ' ' + copy.defect;
    return text::concat(copy.path, "  [", copy.how(), ']');
}

std::string missing_item(const Problem& problem) {
    if (problem.kind == missing_version) return "version " + problem.version;
    auto item =
        problem.symbol.starts_with('#') ? "ordinal " + problem.symbol.substr(1) : problem.symbol;
    if (!problem.version.empty()) item += '@' + problem.version;
    const auto since = opencl_version_of(problem.symbol);
    return since ? text::concat(item, "  (since OpenCL ", *since, ')') : item;
}

class Explanation {
public:
    Explanation(const Graph& graph, const ProblemGroup& group, bool suggest_commands)
        : graph_(graph),
          group_(group),
          first_(*group.front()),
          library_(first_.library ? &graph.modules[*first_.library] : nullptr),
          suggest_commands_(suggest_commands) {}

    std::string text() const {
        const bool is_error = first_.effect == Problem::Effect::stops_load;
        auto result =
            styled(is_error ? Style::bad : Style::warning, is_error ? "error" : "warning") + ": " +
            styled(Style::bold, headline()) + '\n' + evidence();
        if (first_.effect == Problem::Effect::stops_call) {
            result += line("effect:", "the file loads, and the first call that needs this fails");
        }
        const auto help = remedy();
        return help.empty() ? result : result + line("help:", help);
    }

private:
    std::string headline() const {
        const auto& user = graph_.modules[first_.needed_by].name;
        if (first_.kind == missing_library) return library_->name + " is not found";
        if (first_.kind == unusable_library) return library_->name + ' ' + library_->file.defect;
        if (first_.kind == unversioned_library) {
            return text::concat(library_->name, " has no symbol versions, though ", user,
                                " was linked with them");
        }
        std::vector<std::string> parts;
        for (const auto kind : {missing_version, missing_symbol}) {
            const auto count = std::ranges::count(group_, kind, &Problem::kind);
            if (count == 0) continue;
            parts.push_back(text::counted(count, kind == missing_version ? "version" : "symbol"));
        }
        return text::concat(library_ ? library_->name + " lacks " : "no library defines ",
                            text::join(parts, " and "), " that ", user, " needs");
    }

    std::string chain(std::size_t module) const {
        std::vector<std::string> names;
        for (const auto step : graph_.chain_to(module)) names.push_back(graph_.modules[step].name);
        return text::join(names, " -> ");
    }

    std::string evidence() const {
        std::string lines;
        for (const auto* problem : group_) {
            if (problem->kind != missing_symbol && problem->kind != missing_version) continue;
            lines += line(lines.empty() ? "missing:" : "", missing_item(*problem));
        }
        for (const auto* problem : group_) {
            if (problem->library != problem->needed_by || !is_about_whole_file(*problem)) {
                lines += line(problem == &first_ ? "needed by:" : "", chain(problem->needed_by));
            }
            if (!is_about_whole_file(first_)) break;
        }
        if (!library_) return lines;
        const auto& file = library_->file;
        if (file.found_by != FoundBy::missing && file.found_by != FoundBy::given) {
            lines += line("winner:", located({file.path, file.found_by, file.named_by}));
        }
        for (const auto& copy : library_->shadowed) {
            const auto* label = copy.defect.empty() ? "no better:" : "unusable:";
            lines += line(copy.path == first_.would_do ? "would do:" : label, located(copy));
            if (copy.path == first_.would_do) break;
        }
        return lines;
    }

    std::string remedy() const {
        if (!library_)
            return graph_.has_host() ? "" : "if it is a plugin, name its program with --host";
        const bool is_elf = graph_.format == binary::Format::elf;
        if (!first_.would_do.empty()) return is_elf ? elf_remedy() : pe_remedy();
        if (first_.kind == missing_library) return where_it_comes_from();
        if (first_.kind == unusable_library || first_.effect == Problem::Effect::none) return {};
        return text::concat("install a newer ", library_->name, ", or a build of ",
                            graph_.modules[first_.needed_by].name, " that was made for this one");
    }

    std::string elf_remedy() const {
        // Only LD_PRELOAD takes precedence over an RPATH.
        const auto found_by = library_->file.found_by;
        const bool preloads = found_by == FoundBy::rpath || found_by == FoundBy::own_path ||
                              found_by == FoundBy::loaded;
        // LD_PRELOAD and LD_LIBRARY_PATH have no way to quote their separators.
        const bool fits_list =
            first_.would_do.find_first_of(preloads ? " :$" : ";:$") == std::string::npos;
        if (!suggest_commands_ || !fits_list) {
            return found_by == FoundBy::missing ? "put that copy where the linker looks"
                                                : "replace the winner with that copy";
        }
        if (preloads) return "run with LD_PRELOAD=" + text::shell_quote(first_.would_do);
        return "run with LD_LIBRARY_PATH=" + text::shell_quote(os::parent(first_.would_do)) +
               "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}";
    }

    std::string pe_remedy() const {
        const auto found_by = library_->file.found_by;
        if (found_by == FoundBy::known_dll) return {};
        if (library_->in_host || found_by == FoundBy::loaded || found_by == FoundBy::redirection ||
            found_by == FoundBy::side_by_side) {
            return "replace the winner with that copy";
        }
        const auto& neighbour = graph_.first_searched_for(*first_.library).file.path;
        if (!graph_.is_live) return "put that copy beside " + neighbour;
        return text::concat("copy ", text::cmd_quote(first_.would_do), ' ',
                            text::cmd_quote(os::parent(neighbour)));
    }

    std::string where_it_comes_from() const {
        const auto name = text::lower(library_->name);
        if (name.starts_with("libopencl.so") || name == "opencl.dll") {
            if (graph_.is_live) return "it comes with a GPU driver; `anycl doctor --for` has a fix";
            return graph_.format == binary::Format::elf
                       ? "install an OpenCL loader, or start the program with `anycl run`"
                       : "it comes with a GPU driver; --sysroot shows what a given Windows has";
        }
        if (binary::is_visual_cpp_runtime(name)) {
            return "it comes with the Visual C++ Redistributable, which the machine must have";
        }
        return graph_.format == binary::Format::pe && !graph_.is_live
                   ? "if it is on PATH, name its folder with --path"
                   : "";
    }

    const Graph& graph_;
    const ProblemGroup& group_;
    const Problem& first_;
    const binary::Module* library_;
    bool suggest_commands_;
};

std::string note_on_host(const std::vector<std::string>& symbols) {
    constexpr std::size_t most_shown = 5;
    if (symbols.empty()) return {};
    auto shown = symbols;
    if (shown.size() > most_shown) {
        shown.resize(most_shown);
        shown.emplace_back("...");
    }
    return text::concat("\nnote: the program that opens this file must define ",
                        text::counted(symbols.size(), "symbol"), '\n',
                        line("symbols:", text::join(shown, ", ")),
                        line("help:", "name that program with --host to check them"));
}

}  // namespace

std::string dependency_problems(const Graph& graph, bool suggest_commands) {
    std::string report;
    for (const auto& group : groups_of(graph)) {
        report += '\n' + Explanation(graph, group, suggest_commands).text();
    }
    const auto& root = graph.modules[graph.root];
    std::string verdict = graph.loads() ? " would load" : " would not load";
    if (graph.loads() && root.needs.empty()) verdict += "; it needs no libraries";
    if (graph.loads() && !graph.problems.empty()) verdict += ", but see the warnings";
    return report + note_on_host(graph.left_to_host) + '\n' +
           styled(graph.loads() ? Style::good : Style::bad, root.name + verdict) + '\n';
}

}  // namespace anycl::cli
