// macOS has no preloading that replaces a library. DYLD_LIBRARY_PATH replaces one by its file name,
// but only in a program that is not protected, and never a framework.
//
// DYLD_FRAMEWORK_PATH could put our loader in the place of Apple's OpenCL. But dyld would then
// answer every request for that framework with our loader, its own request too, so the program
// would lose the GPU.
#pragma once

#include <string>
#include <vector>

#include "cli/run.hpp"
#include "discovery/host.hpp"
#include "doctor/facts.hpp"

namespace anycl::cli {

struct MacosRun {
    /// What to start. A script's interpreter may have been put first.
    std::vector<std::string> arguments;
    /// Why the program does not get anycl's loader, with a fix. It is empty if nothing is in the
    /// way.
    std::string obstacle;
    /// Whether the program is certain to call another OpenCL, so that it should not be started.
    bool is_refused = false;
};

/// Makes DYLD_LIBRARY_PATH lead to the loader in `folder`, by both of its usual names.
void put_loader_on_dyld_path(const std::string& folder, os::Environment& environment);

/// Decides from the files alone. DYLD_LIBRARY_PATH in the host's variables must lead to the loader.
MacosRun plan_macos_run(const std::vector<std::string>& arguments, const discovery::Host& host,
                        const doctor::System& system);

/// Works like os::replace_process(), with anycl's loader in the place of any other. Where macOS
/// does not allow that, it says so.
os::StartFailure run_on_macos(const std::vector<std::string>& arguments,
                              const os::Environment& environment, const Starter& start);

}  // namespace anycl::cli
