#pragma once

#include <optional>
#include <string>

namespace anycl::cli {

struct DoctorOptions {
    bool json = false;
    bool markdown = false;
    bool verbose = false;
    std::optional<std::string> program;
    std::optional<int> process;
    std::optional<std::string> explain;
    std::optional<std::string> save;
    std::optional<std::string> from;
};

int execute(const DoctorOptions& options);

}  // namespace anycl::cli
