// Where glibc's linker looks for a library, as ld.so(8) describes it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "binary/elf_platform.hpp"
#include "os/library_search.hpp"

namespace anycl::binary {

/// A loaded file that asks for libraries.
struct Requester {
    const ElfFile* file = nullptr;
    std::string path;
    /// The value of $ORIGIN.
    std::string origin;
};

class ElfSearch {
public:
    /// The existing folders that one file searches.
    struct Plan {
        std::string origin;
        /// The folders that are searched before ld.so.cache.
        std::vector<Copy> folders;
        bool uses_system_folders = true;
    };

    ElfSearch(const Process& process, FileSystem& file_system, const Requester& first);

    /// `lineage` is the file, the one that loaded it, and so on up to the program.
    Plan plan_for(std::span<const Requester> ancestry);
    /// Returns every existing file that `name` can mean, in the order of the search.
    std::vector<Copy> candidates(const std::string& name, const Plan& plan);
    /// Returns the entries of LD_PRELOAD and /etc/ld.so.preload.
    std::vector<std::string> preloads() const;

private:
    std::string expand(std::string path, const std::string& origin) const;
    void add_folder(std::vector<Copy>& folders, const Copy& folder);
    void add_list(std::vector<Copy>& folders, std::string_view list, const std::string& origin,
                  FoundBy found_by, const std::string& named_by);
    std::vector<std::string> cached_paths(const std::string& name, const Plan& plan) const;

    const Process& process_;
    FileSystem& file_system_;
    ElfPlatform platform_;
    /// A setuid or setgid program ignores its caller's variables.
    bool is_secure_ = false;
    std::vector<Copy> library_path_;
    std::vector<Copy> system_folders_;
    std::multimap<std::string, os::CachedLibrary> cache_;
};

}  // namespace anycl::binary
