#include "doctor/gather/laboratory.hpp"

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// A first build takes seconds, also for whoever has asked for a quick verdict on loading.
constexpr os::Seconds least_time_for_a_kernel{8};

os::Command command_for(const Test& test, const discovery::Prober& prober,
                        const Progress& progress) {
    auto command = prober.command_for(test.trial);
    for (const auto& [name, value] : test.changes) {
        if (value.empty()) {
            command.environment.unset(name);
        } else {
            command.environment.set(name, value);
        }
    }
    os::trace_linker(command.environment);
    if (test.trial.device) command.timeout = std::max(command.timeout, least_time_for_a_kernel);

    // Each stage gets the whole timeout.
    command.on_output = [&progress, name = os::file_name(test.trial.libraries.front()),
                         seen = std::string()](const std::string& output) mutable {
        auto stage = seen;
        for (const auto& fields : discovery::decode(output)) {
            if (fields.front() == discovery::record::stage) stage = fields.back();
        }
        if (stage == seen) return false;
        seen = stage;
        progress(text::concat("testing ", name, ": ", stage));
        return true;
    };
    return command;
}

}  // namespace

std::vector<TestResult> run_tests(const discovery::Prober& prober, const std::vector<Test>& tests,
                                  const Progress& progress) {
    std::vector<os::Command> commands;
    commands.reserve(tests.size());
    for (const Test& test : tests) commands.push_back(command_for(test, prober, progress));
    auto completions = os::run_all(commands);

    std::vector<TestResult> results(tests.size());
    for (std::size_t i = 0; i < tests.size(); ++i) {
        results[i].failed_opens = os::take_failed_opens(completions[i].errors);
        results[i].verdict =
            discovery::verdict_of(discovery::transcript_of(completions[i], commands[i].timeout));
    }
    return results;
}

}  // namespace anycl::doctor
