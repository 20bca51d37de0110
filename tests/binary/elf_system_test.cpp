// Compares the resolver with the real dynamic linker, over a sample of this machine's programs.
// ANYCL_TEST_ALL_PROGRAMS=1 takes them all.
#include <algorithm>
#include <random>
#include <set>

#include "binary/graphs.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"

namespace anycl::binary {
namespace {

/// Real paths of libraries, "absent NAME" and "undefined NAME".
using Findings = std::set<std::string>;

Findings findings_of_linker(const os::Completion& trace) {
    Findings findings;
    for (const auto& line : text::split(trace.output + trace.errors, "\n")) {
        const auto words = text::split(line, " \t,");
        const auto path = std::ranges::find_if(words, os::is_absolute);
        if (line.starts_with("undefined symbol: ")) {
            findings.insert("undefined " + words[2]);
        } else if (line.ends_with("=> not found")) {
            findings.insert("absent " + words[0]);
        } else if (line.starts_with('\t') && path != words.end()) {
            findings.insert(os::real_path(*path));
        }
    }
    return findings;
}

Findings findings_of(const Graph& graph) {
    Findings findings;
    for (const auto& module : graph.modules) {
        if (module.file.found_by == FoundBy::given) continue;
        const bool is_absent = module.file.found_by == FoundBy::missing;
        findings.insert(is_absent ? "absent " + module.name : os::real_path(module.file.path));
    }
    for (const auto& problem : graph.problems) {
        if (!problem.symbol.empty()) findings.insert("undefined " + problem.symbol);
    }
    return findings;
}

using ElfSystem = Resolving;

TEST_F(ElfSystem, AgreesWithTheLinkerOnTheSystemsPrograms) {
    const bool takes_all = os::current_environment().has("ANYCL_TEST_ALL_PROGRAMS");
    constexpr int sample_size = 25;
    auto names = os::list_folder("/usr/bin").value;
    std::ranges::shuffle(names, std::mt19937(1));

    std::set<std::string> seen;
    int compared = 0;
    for (const auto& name : names) {
        const auto program = os::real_path("/usr/bin/" + name);
        if (!seen.insert(program).second || !read_interface(program)) continue;
        const auto trace = box.run({"ldd", "-r", program});
        EXPECT_EQ(findings_of(graph_of(program)), findings_of_linker(trace)) << program;
        if (++compared == sample_size && !takes_all) break;
    }
    EXPECT_GE(compared, sample_size);
    RecordProperty("programs", compared);
}

}  // namespace
}  // namespace anycl::binary
