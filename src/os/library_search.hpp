// Where the dynamic linker looks for a library that is named without a folder.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::os {

/// Returns Debian's name for this architecture, such as x86_64-linux-gnu. It is empty if the build
/// knows none.
std::string_view multiarch_name();

/// The library search path. Its order is the program's folders, the cache, the system's folders.
struct LibrarySearch {
    /// The folders of LD_LIBRARY_PATH and the program's RPATH, or their likes on macOS. On
    /// Windows, the program's own folder.
    std::vector<std::string> program_folders;
    std::string cache_file;
    /// The linker's built-in folders. On Windows: System32, Windows, and the absolute entries of
    /// PATH.
    std::vector<std::string> system_folders;

    /// Returns the search that a dlopen() from this code makes.
    static LibrarySearch current();
};

/// One line of `ldconfig -p`.
struct CachedLibrary {
    std::string name;
    std::string path;
    /// The ABI, such as 0x0303 for x86-64.
    std::int32_t flags = 0;
    /// This is not zero for a copy in a glibc-hwcaps or legacy hwcap folder.
    std::uint64_t capabilities = 0;
};

/// Returns the entries of an ld.so.cache whose names start with `prefix`, in the linker's order. A
/// damaged or foreign cache has none.
std::vector<CachedLibrary> parse_library_cache(std::string_view bytes,
                                               std::string_view prefix = {});

/// Answers several searches from one reading of the cache.
class LibraryFinder {
public:
    explicit LibraryFinder(LibrarySearch search);

    /// Returns every existing file of that name in the order of the search, also those for another
    /// architecture.
    std::vector<std::string> find(const std::string& name) const;

private:
    LibrarySearch search_;
    std::string cache_;
};

}  // namespace anycl::os
