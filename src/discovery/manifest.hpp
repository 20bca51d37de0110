// A manifest: a .icd or .lay file, whose one line names a library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::discovery {

inline constexpr std::size_t largest_manifest = 64 << 10;

/// On Windows it is none.
inline constexpr std::string_view crlf_flaw = "has Windows line ends (CRLF)";

/// Flaws and errors are in words that follow the manifest's path.
struct Manifest {
    std::string library;
    /// What makes both ocl-icd and the Khronos loader drop it: "has Windows line ends".
    std::vector<std::string> flaws;
    /// Not empty if it names no library.
    std::string error;
};

Manifest parse_manifest(std::string_view bytes);

/// Also counts a `suffix` in the wrong letter case as a flaw.
Manifest read_manifest(const std::string& path, std::string_view suffix);

bool has_suffix_ignoring_case(std::string_view name, std::string_view suffix);

}  // namespace anycl::discovery
