// The places in which dyld looks for a library, in its order.
#pragma once

#include "binary/file_system.hpp"
#include "binary/macho_file.hpp"

namespace anycl::binary {

class MachoSearch {
public:
    /// A file of the process that asks for a library, or that led to the one that does.
    struct Link {
        const MachoFile* file = nullptr;
        std::string path;
        /// The folder of its real path, for which @loader_path stands.
        std::string folder;
    };
    struct Result {
        /// The files that exist. One in the shared cache has the Mac's path, without the root.
        std::vector<Copy> copies;
        /// The paths at which there is nothing.
        std::vector<std::string> tried;
        /// What to conclude if no copy will do: `missing`, `not_checked` or `left_to_host`.
        FoundBy otherwise = FoundBy::missing;
    };
    enum class Request { dependency, dlopen };

    /// `first` is the program, or the library that is examined without one.
    MachoSearch(const Process& process, FileSystem& file_system, const Link& first);

    /// `chain` leads from the file that asks back to the first one.
    Result find(const std::string& name, const std::vector<const Link*>& chain, Request request);

    /// Returns the libraries of DYLD_INSERT_LIBRARIES.
    std::vector<std::string> inserted() const;
    const std::vector<std::string>& ignored_variables() const { return ignored_variables_; }

private:
    class Walk;

    void read_variables(const Link& first);
    /// Returns this machine's path for one of the Mac, which may be relative.
    std::string local(const std::string& path) const;

    const Process& process_;
    FileSystem& file_system_;
    /// The folder for which @executable_path stands. It is empty if there is no program.
    std::string program_folder_;
    bool is_restricted_ = false;
    /// Whether the first file can count on run paths from a program that is not known.
    bool may_inherit_run_paths_ = false;
    /// The DYLD_ variables that are in force, each split at its colons.
    std::map<std::string, std::vector<std::string>> variables_;
    std::vector<std::string> ignored_variables_;
    std::size_t attempts_ = 0;
};

}  // namespace anycl::binary
