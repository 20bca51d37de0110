#include <algorithm>
#include <array>
#include <span>

#include "cli/deps_report.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using binary::FoundBy;
using binary::Graph;
using binary::Problem;

/// Returns, for each module, the style of its most severe problem.
std::vector<Style> styles_of(const Graph& graph) {
    std::vector<Style> styles(graph.modules.size(), Style::plain);
    for (const auto& problem : graph.problems) {
        auto& style = styles[problem.library.value_or(problem.needed_by)];
        if (style == Style::bad) continue;
        style = problem.effect == Problem::Effect::stops_load ? Style::bad : Style::warning;
    }
    return styles;
}

class TreeWriter {
public:
    explicit TreeWriter(const Graph& graph) : graph_(graph), styles_(styles_of(graph)) {}

    std::string write() {
        write_heading();
        write_from(graph_.root);
        if (has_repeats_) text_ += styled(Style::dim, "(*) shown in full elsewhere") + '\n';
        return std::move(text_);
    }

private:
    void write_heading() {
        const auto& root = graph_.modules[graph_.root];
        constexpr std::array formats{"ELF", "PE", "Mach-O"};
        auto facts = text::concat(formats.at(static_cast<std::size_t>(graph_.format)),
                                  graph_.machine.empty() ? "" : ", ", graph_.machine);
        if (root.file.found_by != FoundBy::given) facts += ", " + root.file.how();
        text_ += styled(Style::bold, root.file.path.empty() ? root.name : root.file.path) + "  " +
                 styled(Style::dim, '[' + facts + ']') + '\n';
        if (graph_.has_host()) write_note("", "host: " + graph_.modules[0].file.path);
        if (graph_.mode) {
            write_note("", text::concat("load mode: ", name_of(*graph_.mode), " (",
                                        graph_.mode_reason, ')'));
        }
        if (graph_.format == binary::Format::macho) write_mac_facts();
        write_copies(root, "");
    }

    void write_mac_facts() {
        if (graph_.slices.size() > 1) {
            write_note("", "slices: " + text::join(graph_.slices, ", ") + " (--arch chooses)");
        }
        const auto& root = graph_.modules[graph_.root];
        const auto& newest = *std::ranges::max_element(graph_.modules, text::natural_less,
                                                       &binary::Module::minimum_system);
        if (!root.minimum_system.empty()) {
            auto note = "built for: macOS " + root.minimum_system;
            if (newest.minimum_system != root.minimum_system) {
                note += text::concat(" (", newest.name, ": ", newest.minimum_system, ')');
            }
            write_note("", note);
        } else if (!graph_.platform.empty()) {
            write_note("", "built for: " + graph_.platform);
        }
        if (!graph_.ignored_variables.empty()) {
            write_note("", "ignored, as the program is restricted: " +
                               text::join(graph_.ignored_variables, ", "));
        }
    }

    /// Each module is shown in full where it is nearest to the root.
    void write_from(std::size_t root) {
        primary_edges_.assign(graph_.modules.size(), nullptr);
        std::vector<std::size_t> queue{root};
        for (std::size_t i = 0; i < queue.size(); ++i) {
            for (const auto& need : needs_of(queue[i])) {
                if (need.module == root || primary_edges_[need.module]) continue;
                primary_edges_[need.module] = &need;
                queue.push_back(need.module);
            }
        }
        write_needs(root, "");
    }

    /// The dependencies among Windows' KnownDLLs are left out, as they would fill pages.
    std::span<const binary::Need> needs_of(std::size_t module) const {
        if (graph_.modules[module].file.found_by == FoundBy::known_dll) return {};
        return graph_.modules[module].needs;
    }

    /// Dependencies that are assumed present share one line, and so do those that are shown
    /// elsewhere. Nearly every file needs some library of the shared cache, so each comes once.
    void write_needs(std::size_t module, const std::string& indent) {
        std::vector<const binary::Need*> in_full;
        std::vector<std::string> assumed;
        std::vector<std::string> repeats;
        for (const auto& need : needs_of(module)) {
            const bool is_primary = primary_edges_[need.module] == &need;
            const auto found_by = graph_.modules[need.module].file.found_by;
            if (found_by == FoundBy::assumed) {
                if (is_primary) assumed.push_back(text::printable(need.name));
            } else if (is_primary) {
                in_full.push_back(&need);
            } else if (found_by != FoundBy::shared_cache) {
                repeats.push_back(styled(style_of(need.module, Style::dim), need.name));
            }
        }
        const auto start_branch = [&](bool is_last) {
            text_ += indent + (is_last ? "└── " : "├── ");
            return indent + (is_last ? "    " : "│   ");
        };
        for (const auto* need : in_full) {
            const auto deeper =
                start_branch(need == in_full.back() && assumed.empty() && repeats.empty());
            write_location(*need);
            write_copies(graph_.modules[need->module], deeper);
            write_needs(need->module, deeper);
        }
        if (!assumed.empty()) {
            start_branch(repeats.empty());
            text_ += text::join(assumed, ", ") + styled(Style::dim, "  [assumed present]") + '\n';
        }
        if (!repeats.empty()) {
            start_branch(true);
            text_ += text::join(repeats, ", ") + styled(Style::dim, " (*)") + '\n';
            has_repeats_ = true;
        }
    }

    Style style_of(std::size_t module, Style if_sound) const {
        return styles_[module] == Style::plain ? if_sound : styles_[module];
    }

    void write_location(const binary::Need& need) {
        const auto& module = graph_.modules[need.module];
        auto how = module.file.how();
        if (module.in_host) how += ", loaded by the host";
        if (!remark_on(need.kind).empty()) how += text::concat(", ", remark_on(need.kind));
        text_ += styled(styles_[need.module], need.name);
        if (!module.file.path.empty()) text_ += " => " + text::printable(module.file.path);
        text_ += "  " + styled(style_of(need.module, Style::dim), '[' + how + ']') + '\n';
    }

    void write_copies(const binary::Module& module, const std::string& indent) {
        if (module.file.path.empty()) return;
        for (const auto& copy : module.shadowed) {
            if (!copy.defect.empty()) continue;
            write_note(indent, text::concat("shadows ", copy.path, "  [", copy.how(), ']'));
        }
    }

    void write_note(const std::string& indent, const std::string& note) {
        text_ += indent + styled(Style::dim, note) + '\n';
    }

    const Graph& graph_;
    std::vector<Style> styles_;
    /// For each module, the edge at which it is shown in full.
    std::vector<const binary::Need*> primary_edges_;
    bool has_repeats_ = false;
    std::string text_;
};

/// Escapes text for a double-quoted string of Graphviz.
std::string dot_text(std::string_view raw) {
    const auto shown = text::replace_all(text::printable(raw), "&", "&amp;");
    return text::replace_all(text::replace_all(shown, "\\", "\\\\"), "\"", "\\\"");
}

}  // namespace

std::string dependency_tree(const Graph& graph) { return TreeWriter(graph).write(); }

std::string dependency_dot(const Graph& graph) {
    const auto styles = styles_of(graph);
    std::string dot = "digraph dependencies {\n  rankdir=LR;\n  node [shape=box];\n";
    for (std::size_t i = 0; i < graph.modules.size(); ++i) {
        const auto& module = graph.modules[i];
        dot += text::concat("  n", i, " [label=\"", dot_text(module.name), "\\n",
                            dot_text(module.file.how()), "\", tooltip=\"",
                            dot_text(module.file.path), '"');
        if (styles[i] == Style::bad) dot += ", color=red";
        if (styles[i] == Style::warning) dot += ", color=orange";
        dot += "];\n";
        for (const auto& need : module.needs) {
            const auto remark = remark_on(need.kind);
            dot += text::concat("  n", i, " -> n", need.module);
            if (!remark.empty()) dot += text::concat(" [style=dashed, label=", remark, ']');
            dot += ";\n";
        }
    }
    if (graph.root != 0)
        dot += text::concat("  n0 -> n", graph.root, " [style=dashed, label=opens];\n");
    return dot + "}\n";
}

}  // namespace anycl::cli
