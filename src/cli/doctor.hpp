#pragma once

#include <optional>
#include <string>

namespace anycl::cli {

struct DoctorOptions {
    bool json = false;
    bool markdown = false;
    bool verbose = false;
    bool thorough = false;
    /// The names of the checks to run, separated by commas. By default, all checks run.
    std::optional<std::string> checks;
    int seconds = 60;
    std::optional<std::string> program;
    std::optional<int> process;
    std::optional<std::string> explain;
    std::optional<std::string> save;
    std::optional<std::string> from;
};

int execute(const DoctorOptions& options);

}  // namespace anycl::cli
