// Reports the problems that share a cause as one diagnostic: a headline, the evidence, and a
// remedy.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "cli/deps_report.hpp"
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
    std::map<std::tuple<Problem::Effect, bool, bool, Pair>, ProblemGroup> groups;
    for (const auto& problem : graph.problems) {
        const bool is_whole = is_about_whole_file(problem);
        const Pair pair{problem.library, is_whole ? 0 : problem.needed_by};
        if (problem.kind == missing_version && problem.effect == Problem::Effect::stops_load) {
            lack_versions.insert(pair);
        }
        const auto effect =
            lack_versions.contains(pair) ? Problem::Effect::stops_load : problem.effect;
        groups[{effect, !is_whole, problem.kind == newer_system, pair}].push_back(&problem);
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

const char* absence_of(const binary::Copy& copy) {
    if (copy.found_by == FoundBy::not_checked) return " cannot be checked from here";
    if (copy.found_by == FoundBy::left_to_host) return " can only be found through a program";
    return " is not found";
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
        if (is_weak_library())
            result += line("effect:", "the link is weak, so dyld goes on without it");
        const auto help = remedy_for(graph_, first_, suggest_commands_);
        return help.empty() ? result : result + line("help:", help);
    }

private:
    bool is_weak_library() const {
        return is_about_whole_file(first_) && first_.effect == Problem::Effect::none &&
               std::ranges::any_of(graph_.modules[first_.needed_by].needs, [&](const auto& need) {
                   return need.module == first_.library && need.kind == binary::Need::Kind::weak;
               });
    }

    std::string headline() const {
        const auto& user = graph_.modules[first_.needed_by].name;
        if (first_.kind == missing_library) return library_->name + absence_of(library_->file);
        if (first_.kind == newer_system) {
            return text::concat(user, " is built for macOS ", first_.version, " and later");
        }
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
        if (first_.kind == newer_system) {
            return line("effect:", "dyld tries it, and fails if it uses what this macOS lacks");
        }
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
        for (const auto& path : library_->tried) {
            lines += line(&path == library_->tried.data() ? "tried:" : "", path);
        }
        if (!file.path.empty() && file.found_by != FoundBy::given) {
            lines += line("winner:", located({file.path, file.found_by, file.named_by}));
        }
        for (const auto& copy : library_->shadowed) {
            const auto* label = copy.defect.empty() ? "no better:" : "unusable:";
            lines += line(copy.path == first_.would_do ? "would do:" : label, located(copy));
            if (copy.path == first_.would_do) break;
        }
        return lines;
    }

    const Graph& graph_;
    const ProblemGroup& group_;
    const Problem& first_;
    const binary::Module* library_;
    bool suggest_commands_;
};

std::string line_of_symbols(std::vector<std::string> shown) {
    constexpr std::size_t most_shown = 5;
    if (shown.size() > most_shown) {
        shown.resize(most_shown);
        shown.emplace_back("...");
    }
    return line("symbols:", text::join(shown, ", "));
}

std::string note_on_host(const std::vector<std::string>& symbols) {
    if (symbols.empty()) return {};
    return text::concat("\nnote: the program that opens this file must define ",
                        text::counted(symbols.size(), "symbol"), '\n', line_of_symbols(symbols),
                        line("help:", "name that program with --host to check them"));
}

bool has_module(const Graph& graph, FoundBy found_by) {
    return std::ranges::any_of(
        graph.modules, [&](const auto& module) { return module.file.found_by == found_by; });
}

std::string note_on_unread(const Graph& graph) {
    std::string note;
    if (has_module(graph, FoundBy::shared_cache)) {
        note =
            "\nnote: libraries in macOS's shared cache are assumed present, and few of their "
            "symbols are checked\n";
    }
    const auto& symbols = graph.unchecked_symbols;
    if (symbols.empty()) return note;
    return text::concat(note, "\nnote: a library that was not read must define ",
                        text::counted(symbols.size(), "symbol"), '\n', line_of_symbols(symbols));
}

}  // namespace

std::string dependency_problems(const Graph& graph, bool suggest_commands) {
    std::string report;
    for (const auto& group : groups_of(graph)) {
        report += '\n' + Explanation(graph, group, suggest_commands).text();
    }
    const auto& root = graph.modules[graph.root];
    std::string verdict = graph.loads() ? " would load" : " would not load";
    const bool is_unread = root.file.path.empty() && graph.format == binary::Format::macho;
    if (graph.loads() && root.needs.empty() && !is_unread) verdict += "; it needs no libraries";
    if (graph.loads() && !graph.problems.empty()) verdict += ", but see the warnings";
    return report + note_on_host(graph.left_to_host) + note_on_unread(graph) + '\n' +
           styled(graph.loads() ? Style::good : Style::bad, root.name + verdict) + '\n';
}

}  // namespace anycl::cli
