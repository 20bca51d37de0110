#include <array>

#include <nlohmann/json.hpp>

#include "cli/deps_report.hpp"

namespace anycl::cli {
namespace {

using binary::Graph;

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json copy_json(const binary::Copy& copy) {
    return {{"path", text_or_null(copy.path)},
            {"found_by", name_of(copy.found_by)},
            {"named_by", text_or_null(copy.named_by)},
            {"defect", text_or_null(copy.defect)}};
}

Json module_json(const binary::Module& module) {
    Json json{{"name", module.name}};
    json.update(copy_json(module.file));
    json["in_host"] = module.in_host;
    json["minimum_macos"] = text_or_null(module.minimum_system);
    json["tried"] = module.tried;
    json["needs"] = Json::array();
    for (const auto& need : module.needs) {
        const auto remark = remark_on(need.kind);
        json["needs"].push_back({{"name", need.name},
                                 {"module", need.module},
                                 {"kind", remark.empty() ? "direct" : remark}});
    }
    json["shadowed"] = Json::array();
    for (const auto& copy : module.shadowed) json["shadowed"].push_back(copy_json(copy));
    return json;
}

Json problem_json(const Graph& graph, const binary::Problem& problem) {
    constexpr std::array kinds{"missing-library", "unusable-library",    "missing-version",
                               "missing-symbol",  "unversioned-library", "newer-system"};
    constexpr std::array effects{"stops-load", "stops-call", "none"};
    return {{"kind", kinds.at(static_cast<std::size_t>(problem.kind))},
            {"effect", effects.at(static_cast<std::size_t>(problem.effect))},
            {"needed_by", graph.modules[problem.needed_by].file.path},
            {"library", problem.library ? Json(graph.modules[*problem.library].name) : Json()},
            {"module", problem.library ? Json(*problem.library) : Json()},
            {"symbol", text_or_null(problem.symbol)},
            {"version", text_or_null(problem.version)},
            {"opencl_version", text_or_null(opencl_version_of(problem.symbol).value_or(""))},
            {"would_do", text_or_null(problem.would_do)}};
}

}  // namespace

Json dependency_json(const Graph& graph) {
    Json json{{"schema", 1},
              {"file", text_or_null(graph.modules[graph.root].file.path)},
              {"format", name_of(graph.format)},
              {"machine", text_or_null(graph.machine)},
              {"slices", graph.slices},
              {"platform", text_or_null(graph.platform)},
              {"loads", graph.loads()},
              {"host", graph.has_host() ? Json(graph.modules[0].file.path) : Json()},
              {"load_mode", graph.mode ? Json(name_of(*graph.mode)) : Json()},
              {"root", graph.root},
              {"modules", Json::array()},
              {"problems", Json::array()},
              {"left_to_host", graph.left_to_host},
              {"unchecked_symbols", graph.unchecked_symbols},
              {"ignored_variables", graph.ignored_variables}};
    for (const auto& module : graph.modules) json["modules"].push_back(module_json(module));
    for (const auto& problem : graph.problems)
        json["problems"].push_back(problem_json(graph, problem));
    return json;
}

}  // namespace anycl::cli
