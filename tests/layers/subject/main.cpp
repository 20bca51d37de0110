// usage: layers_subject SCENARIO[=NUMBER]... [sound]
//
// Runs scenarios on the first device. The name of a table, such as `ordering`, stands for all in
// it. With `sound`, each planted fault gives way to its sound twin. The exit status is 3 after a
// wrong result or an unplanned error, and 77 if the driver can run none of the scenarios.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "rig.hpp"

namespace {

using namespace subject;

Scenarios scenarios_called(std::string_view name) {
    const struct {
        const char* name;
        Scenarios scenarios;
    } tables[] = {
        {"faults", faults()},          {"ordering", ordering()},     {"sharing", sharing()},
        {"objects", objects()},        {"extensions", extensions()}, {"workloads", workloads()},
        {"random", random_programs()},
    };
    for (const auto& table : tables) {
        if (name == table.name) return table.scenarios;
        for (const Scenario& scenario : table.scenarios) {
            if (name == scenario.name) return {scenario};
        }
    }
    return {};
}

bool run_if_supported(const Scenario& scenario, Rig& rig) {
    bool has_run = true;
    try {
        scenario.run(rig);
    } catch (const Unsupported& lack) {
        std::printf("%s: skipped for %s\n", scenario.name, lack.what);
        has_run = false;
    }
    rig.end_scenario();
    if (has_run) std::printf("%s: done\n", scenario.name);
    std::fflush(stdout);
    return has_run;
}

}  // namespace

int main(int count, char** words) {
    Rig rig;
    rig.own_path = words[0];
    rig.is_sound = std::string_view(words[count - 1]) == "sound";
    bool has_run = false;
    for (int i = 1; i < count - rig.is_sound; ++i) {
        const std::string_view word = words[i];
        const auto equals = word.find('=');
        const Scenarios scenarios = scenarios_called(word.substr(0, equals));
        if (scenarios.empty()) {
            std::fprintf(stderr, "there is no scenario %s\n", words[i]);
            return 2;
        }
        rig.number = equals == std::string_view::npos
                         ? 0
                         : static_cast<int>(std::strtol(words[i] + equals + 1, nullptr, 10));
        for (const Scenario& scenario : scenarios) has_run |= run_if_supported(scenario, rig);
    }
    return has_run ? 0 : 77;
}
