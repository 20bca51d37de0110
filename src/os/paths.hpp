// Paths are UTF-8 strings. These functions never touch the disk.
// std::filesystem would bring the locale machinery into the loader, and into every program's start.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/system.hpp"

namespace anycl::os {

/// One system's rules for paths, which can be applied on any other: a saved report may come from
/// elsewhere. Windows' rules know drives, shares, the \\?\ prefix and both slashes, and ignore
/// ASCII letter case.
class PathRules {
public:
    constexpr explicit PathRules(System system) : system_(system) {}

    /// Returns the characters that separate folders in a path, the preferred one first.
    constexpr std::string_view slashes() const { return is_posix(system_) ? "/" : "\\/"; }
    /// Returns the character that separates the entries of a list such as PATH.
    constexpr std::string_view list_separator() const { return is_posix(system_) ? ":" : ";"; }

    /// On Windows, neither "\a" nor "C:a" is absolute, as each depends on the working directory.
    bool is_absolute(std::string_view path) const;
    /// Returns whether `path` names no folder, so that the dynamic linker would search for it.
    bool is_bare_name(std::string_view path) const;
    std::string join(std::string_view folder, std::string_view name) const;
    std::string parent(std::string_view path) const;
    std::string file_name(std::string_view path) const;
    /// Returns whether `path` is `folder` or lies below it.
    bool is_within(std::string_view path, std::string_view folder) const;
    /// Returns the case-folded form, in which two spellings of a path or name are equal.
    std::string folded(std::string_view path) const;
    /// Returns the entries of a list such as PATH, without the empty ones. On Windows, quotes and
    /// the spaces around an entry are dropped too: cmd keeps the quotes of `set NAME="a b"`.
    std::vector<std::string> split_list(std::string_view list) const;

private:
    bool is_slash(std::string_view path, std::size_t at) const;
    /// Returns the length of the path's root: "/", "C:", "C:\" or "\\server\share\".
    std::size_t root_length(std::string_view path) const;
    std::size_t name_start(std::string_view path) const;
    std::string_view without_final_slashes(std::string_view path) const;

    System system_;
};

/// Every POSIX system has the same rules.
inline constexpr PathRules posix_paths(System::gnu_linux);
inline constexpr PathRules windows_paths(System::windows);
inline constexpr PathRules native_paths(this_system);
inline constexpr std::string_view list_separator = native_paths.list_separator();

inline bool is_absolute(std::string_view path) { return native_paths.is_absolute(path); }
inline bool is_bare_name(std::string_view path) { return native_paths.is_bare_name(path); }
inline std::string join(std::string_view folder, std::string_view name) {
    return native_paths.join(folder, name);
}
inline std::string parent(std::string_view path) { return native_paths.parent(path); }
inline std::string file_name(std::string_view path) { return native_paths.file_name(path); }
inline bool is_within(std::string_view path, std::string_view folder) {
    return native_paths.is_within(path, folder);
}
inline std::string folded(std::string_view path) { return native_paths.folded(path); }

/// Returns a Windows path without the \\?\ prefix that lifts the limit on its length.
std::string without_long_prefix(std::string_view path);

}  // namespace anycl::os
