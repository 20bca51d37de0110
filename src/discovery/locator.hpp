// Resolves the library name in a manifest or variable to a file.
#pragma once

#include <string>
#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/host.hpp"
#include "discovery/known_drivers.hpp"

namespace anycl::discovery {

/// The extension function by which a loader names itself.
inline constexpr const char* loader_info_function = "clGetICDLoaderInfoOCLICD";

/// Returns whether the file holds that function's name, and is no ICD. It loads nothing.
bool is_declared_loader(const std::string& path);

inline constexpr std::string_view relative_path_refusal =
    "is a relative path, and no driver is taken from the working folder";

class Locator {
public:
    explicit Locator(const Host& host);

    struct Location {
        /// The library's path, or empty if it was not found.
        std::string path;
        /// If other loaders would not find the library, the reason. It completes a sentence that
        /// starts with the source's name.
        std::string repair;
    };

    /// Finds the library `name`. `manifest` and `library_folder` may be empty.
    Location locate(const std::string& name, const std::string& manifest,
                    const std::string& library_folder) const;

    /// Returns why `name` resolves to no file, in words that follow the source's name.
    std::string why_not_found(const std::string& name) const;

    /// Returns every copy of a driver, on the library path and then in its vendor's folders.
    std::vector<std::string> copies_of(const KnownDriver& driver) const;

private:
    std::vector<std::string> as_named(const std::string& name) const;

    const Host& host_;
    os::LibraryFinder finder_;
};

/// Returns the first version such as 580.65.06 in a text or a library's name, or an empty string.
std::string nvidia_version_in(std::string_view text);
/// Returns the version of NVIDIA's kernel module, or an empty string if it is not loaded.
std::string nvidia_module_version(const Host& host);

/// Drops the candidate if its library cannot be mapped, or is a loader. No code of the library
/// runs.
void check_library(Candidate& candidate);

}  // namespace anycl::discovery
