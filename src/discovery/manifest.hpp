// Reads manifests, which are .icd or .lay files whose one line names a library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::discovery {

inline constexpr std::size_t largest_manifest = 64 << 10;

/// This flaw does not count on Windows.
inline constexpr std::string_view crlf_flaw = "has Windows line ends (CRLF)";

/// Each flaw and error completes a sentence that starts with the manifest's path.
struct Manifest {
    std::string library;
    /// The flaws for which both ocl-icd and the Khronos loader would drop the manifest.
    std::vector<std::string> flaws;
    /// If the manifest names no library, the reason.
    std::string error;
};

Manifest parse_manifest(std::string_view bytes);

/// Reads and parses the file. A `suffix` in the wrong letter case counts as a flaw.
Manifest read_manifest(const std::string& path, std::string_view suffix);

bool has_suffix_ignoring_case(std::string_view name, std::string_view suffix);

}  // namespace anycl::discovery
