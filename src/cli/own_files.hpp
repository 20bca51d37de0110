// The loader and its helper, for other programs to use. An installed command has them beside it.
// The standalone command holds them as data, and writes them out when they are wanted.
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

/// Makes this the standalone command. It is called before anything else.
void use_embedded_files(std::vector<EmbeddedFile> files);

/// The contents of a file of lib/anycl.
std::string read_own_file(std::string_view name);

/// A folder that holds the files of lib/anycl, under a path that the linker's variables can take.
std::string loader_folder(const os::Environment& environment);

/// Whether `path` is anycl's loader or helper, of any release and word size.
bool is_file_of_anycl(const std::string& path);

/// What a user types to start this command.
std::string own_command();

}  // namespace anycl::cli
