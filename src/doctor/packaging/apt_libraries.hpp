// Maps a library to the Debian or Ubuntu package that holds it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "doctor/packaging/distribution.hpp"

namespace anycl::doctor::packaging {

struct AptLibrary {
    std::string_view soname;
    std::string_view package;
    Suite first = Suite::focal;
    Suite last = Suite::forky;
};

/// Returns the libraries that drivers need, apart from LLVM and NVIDIA's own.
std::span<const AptLibrary> apt_libraries();

/// Returns the library's package, "" if the release lacks it, or nullopt if the doctor does not
/// know the library.
std::optional<std::string> apt_package_of(std::string_view soname, const AptRelease& release);

/// Follows Debian's naming policy: libfoo.so.5 is in libfoo5, and libfoo2.so.1 in libfoo2-1.
/// Returns "" for a soname without a version.
std::string guess_apt_package(std::string_view soname);

/// Returns 19 for libLLVM-19.so.1 and for libLLVM.so.19.1, if `stem` is "libLLVM".
std::optional<int> major_version(std::string_view soname, std::string_view stem);

}  // namespace anycl::doctor::packaging
