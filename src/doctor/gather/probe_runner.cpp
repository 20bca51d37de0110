#include "doctor/gather/probe_runner.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// A first build takes seconds, even if the user has set a short ANYCL_PROBE_TIMEOUT for loading.
constexpr os::Seconds least_time_for_a_kernel{8};

os::Command command_for(const Probe& probe, const discovery::Prober& prober,
                        const Progress& progress) {
    auto command = prober.command_for(probe.request);
    command.arguments.emplace_back("--watch-files");
    command.arguments.insert(command.arguments.end(), probe.options.begin(), probe.options.end());
    for (const auto& [name, value] : probe.changes) {
        if (value.empty()) {
            command.environment.unset(name);
        } else {
            command.environment.set(name, value);
        }
    }
    os::trace_linker(command.environment);
    if (probe.request.device) command.timeout = std::max(command.timeout, least_time_for_a_kernel);

    // Each stage gets the whole timeout.
    const auto& libraries = probe.request.libraries;
    const auto name = libraries.size() > 1 ? "the drivers together" : os::file_name(libraries[0]);
    command.on_output = [&progress, name, seen = std::string()](const std::string& output) mutable {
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

/// Returns true for settings that few machines have, the kernel's optional files, and the nodes of
/// further GPUs.
bool is_usually_absent(const std::string& path) {
    if (path.starts_with("/proc/") || path.starts_with("/sys/"))
        return !text::contains(path, "kfd") && !text::contains(path, "nvidia");
    if (path.starts_with("/dev/dri/renderD")) return !path.ends_with("128");
    return text::contains(path, "application-profile") || path.ends_with("igdrcl.config") ||
           text::contains(path, "drirc");
}

/// A healthy driver fails to find dozens of files: settings, caches, and every node of a numbered
/// series. The last of them are the likeliest to have made it give up.
std::vector<discovery::FailedFile> significant_failures(
    const std::vector<discovery::FailedFile>& files) {
    constexpr std::size_t most_refused = 8;
    constexpr std::size_t most_absent = 4;
    const auto series = [](const discovery::FailedFile& file) {
        return file.path.substr(0, file.path.find_last_not_of("0123456789") + 1);
    };
    std::vector<discovery::FailedFile> refused;
    std::vector<discovery::FailedFile> absent;
    for (const auto& file : files) {
        if (!file.is_absent()) {
            if (std::ranges::count(refused, file.path, &discovery::FailedFile::path) == 0)
                refused.push_back(file);
            continue;
        }
        if (!is_usually_absent(file.path) && std::ranges::count(absent, series(file), series) == 0)
            absent.push_back(file);
    }
    // A file that exists now was created by the driver itself.
    std::erase_if(absent, [](const auto& file) { return os::exists(file.path); });
    refused.resize(std::min(refused.size(), most_refused));
    const auto kept = static_cast<std::ptrdiff_t>(std::min(absent.size(), most_absent));
    refused.insert(refused.end(), absent.end() - kept, absent.end());
    return refused;
}

}  // namespace

std::vector<ProbeResult> run_probes(const discovery::Prober& prober,
                                    const std::vector<Probe>& probes, const Progress& progress) {
    std::vector<os::Command> commands;
    commands.reserve(probes.size());
    for (const Probe& probe : probes) commands.push_back(command_for(probe, prober, progress));
    auto completions = os::run_all(commands);

    std::vector<ProbeResult> results(probes.size());
    for (std::size_t i = 0; i < probes.size(); ++i) {
        auto& [verdict, linker] = results[i];
        linker = os::take_linker_trace(completions[i].errors);
        verdict =
            discovery::verdict_of(discovery::transcript_of(completions[i], commands[i].timeout));
        if (verdict.has_passed() && probes[i].request.device) verdict.failed_files.clear();
        verdict.failed_files = significant_failures(verdict.failed_files);
    }
    return results;
}

discovery::Verdict run_probe(const discovery::Prober& prober, const Probe& probe,
                             const Progress& progress) {
    return std::move(run_probes(prober, {probe}, progress).front().verdict);
}

}  // namespace anycl::doctor
