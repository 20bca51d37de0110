// Where Windows looks for a DLL, as Microsoft's "Dynamic-link library search order" describes it.
#pragma once

#include "binary/api_sets.hpp"
#include "binary/pe_resolver.hpp"

namespace anycl::binary {

class PeSearch {
public:
    /// The circumstances of one search.
    struct Request {
        LoadMode mode = LoadMode::standard;
        /// The path of the file that imports the DLL.
        std::string importer;
        /// The importer's DependentLoadFlags, which override the mode.
        std::uint16_t flags = 0;
        /// The side-by-side assemblies of the manifests in force.
        std::vector<std::string> assemblies;
    };

    /// `program` is the file that the process starts with, and `opened` the one that it opens.
    PeSearch(const PeProcess& process, FileSystem& file_system, PeFileCache& file_cache,
             const std::string& program, const std::string& opened);

    /// Returns the copies of the lower-case `name`, in the order of the search. Those that the
    /// search does not reach come last.
    std::vector<Copy> candidates(const std::string& name, const Request& request);

    /// Returns the DLL that implements an API set. The name is empty if the set is assumed to
    /// exist, and there is none if `name` is not an API set.
    std::optional<std::string> api_set_host(const std::string& name,
                                            const std::string& importer) const;
    bool is_in_windows(const std::string& path) const;

private:
    using Folders = std::vector<Copy>;

    bool is_known(const std::string& name) const;
    Folders folders_for(LoadMode mode) const;
    Folders folders_for_flags(const Request& request) const;
    Folders redirections(const Request& request);
    Folders unsearched_folders(const Request& request) const;

    const PeProcess& process_;
    FileSystem& file_system_;
    const PeFile& program_;
    std::string program_path_;
    std::string opened_folder_;
    /// These folders are empty if there is no Windows tree.
    std::string windows_;
    std::string system_;
    std::string system_16_bit_;
    /// Whether the tree has Windows itself, and not just a few DLLs copied from it.
    bool has_whole_windows_ = false;
    ApiSets api_sets_;
};

}  // namespace anycl::binary
