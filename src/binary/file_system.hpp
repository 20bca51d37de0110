// Caches the files that one resolution looks at, so that each is read once.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "binary/binary.hpp"
#include "binary/input.hpp"

namespace anycl::binary {

/// A file system, whole or below a sysroot.
class FileSystem {
public:
    explicit FileSystem(const std::string& root);

    bool has_root() const { return !root_.empty(); }
    /// Returns this machine's path for an absolute path of the system that is examined.
    std::string below_root(std::string_view path) const;
    /// Resolves symbolic links. Those below the root never lead out of it.
    std::string real_path(const std::string& path) const;
    const std::optional<os::FileStatus>& status(const std::string& path);
    bool is_folder(const std::string& path);
    bool is_same_file(const std::string& left, const std::string& right);

    /// Returns the existing path that `relative` names below `folder` in any letter case, or an
    /// empty string.
    std::string find_ignoring_case(std::string folder, std::string_view relative);
    /// Returns a folder's entries, keyed by their names in lower case.
    const std::map<std::string, std::string>& entries(const std::string& folder);

    /// Adds a copy that the search did not choose, unless the module has that file already.
    void add_shadowed(Module& module, Copy copy);

private:
    void count_lookup();

    std::string root_;
    std::size_t lookups_ = 0;
    std::unordered_map<std::string, std::optional<os::FileStatus>> statuses_;
    std::unordered_map<std::string, std::map<std::string, std::string>> folders_;
};

/// A cache of the parsed files of one format. References to them stay valid. `Options` are
/// what else the parser takes.
template <typename File, auto parse, typename... Options>
class FileCache {
public:
    explicit FileCache(const FileSystem& file_system) : file_system_(file_system) {}

    const os::Outcome<File>& get(const std::string& path, Detail detail,
                                 const Options&... options) {
        const auto [real, is_new_path] = real_paths_.try_emplace(path);
        if (is_new_path) real->second = file_system_.real_path(path);
        const auto [entry, is_new] = files_.try_emplace({real->second, detail, options...});
        if (is_new) entry->second = read(real->second, detail, options...);
        return entry->second;
    }

private:
    static os::Outcome<File> read(const std::string& path, Detail detail,
                                  const Options&... options) {
        const os::InputFile file(path);
        if (!file.error().empty()) return {.error = file.error()};
        try {
            Input input(file);
            return {parse(input, detail, options...)};
        } catch (const BadFile& fault) {
            return {.error = fault.what()};
        }
    }

    const FileSystem& file_system_;
    std::unordered_map<std::string, std::string> real_paths_;
    std::map<std::tuple<std::string, Detail, Options...>, os::Outcome<File>> files_;
};

/// Returns the Problem for a module that is missing or unusable.
Problem problem_of_absent(const Graph& graph, std::size_t module, std::size_t needed_by,
                          Problem::Effect effect);

/// Appends a module, within the limit on their number, and returns its index.
std::size_t add_module(Graph& graph, Module module);

}  // namespace anycl::binary
