// `anycl deps FILE`
#pragma once

#include <string>
#include <vector>

namespace anycl::cli {

struct DepsOptions {
    std::string file;
    bool json = false;
    bool dot = false;
    std::string host;
    std::string sysroot;
    std::string working_folder;
    std::vector<std::string> loaded;
    bool lazy = false;
    std::string load_mode;
    /// Each element of these two may be a list, separated by semicolons.
    std::vector<std::string> path;
    std::vector<std::string> dll_folders;
    std::string architecture;
    std::string macos;
};

int execute(const DepsOptions& options);

}  // namespace anycl::cli
