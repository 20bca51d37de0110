// Describes dependency graphs as text that a test can compare.
#pragma once

#include <stdexcept>

#include <gmock/gmock.h>

#include "binary/binary.hpp"
#include "binary/fixtures.hpp"
#include "text/strings.hpp"

namespace anycl::binary {

using test::Names;
using test::Pe;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Resolving : public testing::Test {
protected:
    Graph graph_of(const std::string& path) {
        process.environment = box.environment;
        auto graph = resolve(path, process);
        if (!graph) throw std::runtime_error(graph.error);
        return std::move(graph.value);
    }

    /// Returns a text such as "lib/libf.so by runpath", with the path relative to the sandbox.
    std::string place(const Copy& copy) const {
        const auto path = text::replace_all(copy.path, box.root() + '/', "");
        return text::concat(path, path.empty() ? "" : " by ", name_of(copy.found_by));
    }

    std::string place(const Graph& graph, std::string_view name) const {
        return place(graph.modules.at(graph.find(name).value()).file);
    }

    Names shadowed(const Graph& graph, std::string_view name) const {
        Names places;
        for (const auto& copy : graph.modules.at(graph.find(name).value()).shadowed) {
            places.push_back(place(copy));
        }
        return places;
    }

    /// Returns each problem as "error: program needs libf.so f V1", "at call: ..." or "warning:
    /// ...".
    static Names problems(const Graph& graph) {
        constexpr const char* effects[] = {"error:", "at call:", "warning:"};
        Names lines;
        for (const auto& problem : graph.problems) {
            Names words{effects[static_cast<int>(problem.effect)],
                        graph.modules[problem.needed_by].name,
                        "needs",
                        problem.library ? graph.modules[*problem.library].name : "",
                        problem.symbol,
                        problem.version};
            std::erase(words, "");
            lines.push_back(text::join(words, " "));
        }
        return lines;
    }

    test::Sandbox box;
    Process process;
};

}  // namespace anycl::binary
