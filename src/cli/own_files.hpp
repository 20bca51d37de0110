// Provides the loader and its probe helper to other programs. An installed command finds them in
// its installation. The standalone command embeds them, and writes them out when they are needed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"

namespace anycl::cli {

struct EmbeddedFile {
    std::string_view name;
    std::string_view bytes;
};

/// Marks this process as the standalone command. It must be called before anything else.
void use_embedded_files(std::vector<EmbeddedFile> files);

/// Returns the contents of a file of lib/anycl.
std::string read_own_file(std::string_view name);

/// Returns a folder that holds the files of lib/anycl, under a path that is valid in LD_PRELOAD.
std::string loader_folder(const os::Environment& environment);

/// Returns a private folder in which `name` is a link to `file`, or "" if none can be made.
std::string folder_with_link(std::string_view name, const std::string& file,
                             const os::Environment& environment);

/// Returns whether `path` is anycl's loader or probe helper, of any release and word size.
bool is_file_of_anycl(const std::string& path);

/// Returns what a user types to start this command.
std::string own_command();

}  // namespace anycl::cli
