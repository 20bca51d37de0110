// What a build of glibc's dynamic linker and this processor add to every library search.
#pragma once

#include <string>
#include <vector>

#include "binary/elf_file.hpp"
#include "binary/file_system.hpp"

namespace anycl::binary {

struct ElfPlatform {
    /// The value of $LIB.
    std::string lib;
    /// The value of $PLATFORM.
    std::string name;
    std::vector<std::string> system_folders;
    /// The subfolders that are tried in each folder, best first. The last is empty, for the folder
    /// itself.
    std::vector<std::string> subfolders;
    /// The path of ld.so.cache, or empty for a linker that does not read the system's cache.
    std::string cache_file;

    /// Returns the platform of the process that starts with the file `first`.
    static ElfPlatform of(const ElfFile& first, FileSystem& file_system);
};

}  // namespace anycl::binary
