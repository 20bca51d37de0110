#include "discovery/prober.hpp"

#include <algorithm>
#include <iterator>

#include "discovery/installation.hpp"
#include "discovery/log.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

/// A busy machine's delay in starting the helper does not count against a driver's timeout.
constexpr os::Seconds time_to_start{20};

/// Returns the helper's environment, in which a driver finds the same libraries as in the program.
os::Environment helper_environment(const Host& host, const std::string& helper) {
    auto environment = host.environment;
    const auto set_list = [&](const char* name, std::vector<std::string> entries) {
        // What `anycl run` adds decides nothing, and would keep programs from sharing verdicts.
        // The standalone command may lie anywhere, so its folder is not anycl's.
        std::erase_if(entries, [own = os::parent(helper)](const std::string& entry) {
            return !is_standalone() &&
                   (os::is_same_file(entry, own) || os::is_same_file(os::parent(entry), own));
        });
        environment.unset(name);
        if (!entries.empty()) environment.set(name, text::join(entries, os::list_separator));
    };
    if (os::is_linux()) {
        set_list("LD_LIBRARY_PATH", host.library_search.program_folders);
        set_list("LD_PRELOAD", text::split(environment.get("LD_PRELOAD"), ": "));
    }
    if (os::is_macos()) {
        const auto& search = host.library_search;
        const auto ahead = host.paths_in("DYLD_LIBRARY_PATH");
        // A driver's @rpath includes the program's run paths, which the helper lacks.
        auto behind = search.program_folders;
        std::erase_if(behind,
                      [&](const auto& path) { return std::ranges::count(ahead, path) > 0; });
        behind.insert(behind.end(), search.system_folders.begin(), search.system_folders.end());
        set_list("DYLD_LIBRARY_PATH", ahead);
        set_list("DYLD_FALLBACK_LIBRARY_PATH", behind);
        set_list("DYLD_INSERT_LIBRARIES", host.paths_in("DYLD_INSERT_LIBRARIES"));
    }
    return environment.set(variable::probing, "1").unset(variable::log);
}

}  // namespace

Prober::Prober(const Host& host)
    : settings_(host.environment),
      helper_(find_own_file(helper_file)),
      program_libraries_(host.program_libraries),
      environment_(helper_environment(host, helper_)),
      cache_(program_libraries_.empty() ? settings_.cache_folder : "", environment_) {}

os::Command Prober::command_for(std::vector<std::string> helper_arguments) const {
    std::vector<std::string> arguments{helper_};
    if (is_standalone()) arguments.emplace_back(helper_option);
    for (const auto& path : program_libraries_)
        arguments.insert(arguments.end(), {"--preload", path});
    std::ranges::move(helper_arguments, std::back_inserter(arguments));
    return {.arguments = std::move(arguments),
            .environment = environment_,
            .timeout = settings_.probe_timeout,
            .start_timeout = time_to_start};
}

os::Command Prober::command_for(const ProbeRequest& request) const {
    std::vector<std::string> arguments;
    if (request.device) arguments = {"--device", std::to_string(*request.device)};
    if (request.through_exit) arguments.emplace_back("--through-exit");
    arguments.insert(arguments.end(), request.libraries.begin(), request.libraries.end());
    auto command = command_for(std::move(arguments));
    // Drivers that are slow alone are slower together, and that is not a conflict.
    command.timeout *= static_cast<double>(request.libraries.size());
    return command;
}

std::vector<Verdict> Prober::probe(const std::vector<ProbeRequest>& requests) const {
    if (helper_.empty()) {
        return {requests.size(),
                {.output = text::concat(helper_file, " is not beside the library")}};
    }
    std::vector<Verdict> verdicts(requests.size());
    std::vector<std::size_t> misses;
    std::vector<os::Command> commands;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        auto cached = cache_.find(requests[i]);
        log(text::concat(cached ? "using the cached probe of " : "probing ",
                         text::join(requests[i].libraries, " with ")));
        if (cached) {
            verdicts[i] = std::move(*cached);
        } else {
            misses.push_back(i);
            commands.push_back(command_for(requests[i]));
        }
    }
    const auto completions = os::run_all(commands);
    for (std::size_t i = 0; i < misses.size(); ++i) {
        const auto transcript = transcript_of(completions[i], commands[i].timeout);
        verdicts[misses[i]] = verdict_of(transcript);
        if (verdicts[misses[i]].probed) cache_.store(requests[misses[i]], transcript);
    }
    return verdicts;
}

}  // namespace anycl::discovery
