#include "cli/run.hpp"

#include "cli/exit_status.hpp"
#include "cli/own_files.hpp"
#include "cli/run_on_macos.hpp"
#include "cli/run_on_windows.hpp"
#include "cli/terminal.hpp"
#include "discovery/installation.hpp"
#include "discovery/survey.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

constexpr int cannot_execute = 126;
constexpr int not_found = 127;

/// LD_PRELOAD takes precedence over an RPATH, and over the renamed loaders that wheels bundle.
void put_loader_first(os::Environment& environment) {
    const auto folder = loader_folder(environment);
    // The user's own preloads stay in front, as they may wrap OpenCL's functions.
    auto preloads = text::split(environment.get("LD_PRELOAD"), ": ");
    std::erase_if(preloads,
                  [](const auto& path) { return os::file_name(path).starts_with("libOpenCL"); });
    preloads.push_back(os::join(folder, discovery::loader_file));
    preloads.push_back(os::join(folder, discovery::loader_alias_file));
    environment.set("LD_PRELOAD", text::join(preloads, os::list_separator));
    environment.prepend("LD_LIBRARY_PATH", folder);
    // Without this, a program built with AddressSanitizer refuses to start after a preloaded
    // library.
    environment.prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

os::StartFailure start_with_loader(const std::vector<std::string>& arguments,
                                   os::Environment environment, const Starter& start) {
    switch (os::this_system) {
        case os::System::gnu_linux: break;
        case os::System::windows: return run_on_windows(arguments, environment, start);
        case os::System::macos: return run_on_macos(arguments, environment, start);
    }
    put_loader_first(environment);
    return start(arguments, environment, {});
}

/// Rejects a --device that matches nothing, which the program would only report as "no platform".
void check_selection(const os::Environment& environment, const std::string& program) {
    auto host = discovery::Host::current();
    host.set_environment(environment);
    host.program = os::absolute_path(os::find_program(program, environment));
    const auto survey = discovery::survey(host);
    const auto& error = survey.arrangement.selection_error;
    if (survey.helper_error.empty() && !error.empty()) {
        throw UsageError(
            text::replace_all(error, text::concat(discovery::variable::devices, '='), "--device "));
    }
}

}  // namespace

os::Environment environment_for(const RunOptions& options, std::string_view command) {
    if (options.program.empty()) {
        throw UsageError(
            text::concat(command, " needs a program, as in: anycl ", command, " -- clinfo -l"));
    }
    auto environment = os::current_environment();
    if (!options.devices.empty()) environment.set(discovery::variable::devices, options.devices);
    return environment;
}

int start_on_loader(const RunOptions& options, os::Environment environment, const Starter& start) {
    if (!options.devices.empty()) check_selection(environment, options.program.front());
    const auto failure = start_with_loader(options.program, std::move(environment), start);
    if (failure.reason.empty()) return exit_ok;
    print_error(text::concat("cannot run ", options.program.front(), ": ", failure.reason));
    return failure.not_found ? not_found : cannot_execute;
}

int execute(const RunOptions& options) {
    return start_on_loader(options, environment_for(options, "run"), os::replace_process);
}

}  // namespace anycl::cli
