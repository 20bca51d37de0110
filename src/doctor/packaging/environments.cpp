#include "doctor/packaging/environments.hpp"

#include <algorithm>
#include <array>

#include "discovery/known_drivers.hpp"
#include "doctor/packaging/apt_libraries.hpp"
#include "text/strings.hpp"

namespace anycl::doctor::packaging {
namespace {

struct EnvironmentLibrary {
    /// Sonames, or stems for every version, separated by spaces.
    std::string_view names;
    std::string_view pip;
    std::string_view conda;
};

constexpr std::string_view intel_compiler_libraries = "libsvml libimf libintlc libirng libirc";

constexpr EnvironmentLibrary environment_libraries[] = {
    // conda's pocl is an empty package that depends on the others.
    {"libpocl", "pocl-binary-distribution", "pocl pocl-core pocl-cpu"},
    {"libintelocl libcommon_clang", "intel-opencl-rt", "intel-opencl-rt"},
    {"libigdrcl", "", "intel-compute-runtime"},
    {intel_compiler_libraries, "intel-cmplr-lib-rt", "intel-cmplr-lib-rt"},
    {"libtbb.so.12 libtbbmalloc", "tbb", "tbb"},
    {"libhwloc.so.15", "tcmlib", "libhwloc"},
    {"libigc libigdfcl", "", "intel-graphics-compiler"},
    {"libigdgmm", "", "intel-gmmlib"},
    {"libgcc_s", "", "libgcc"},
    {"libnuma", "", "libnuma"},
    {"libstdc++", "", "libstdcxx"},
    {"libtinfo.so.6 libncurses.so.6", "", "ncurses"},
    {"libxml2.so.2", "", "'libxml2<2.14'"},
    {"libxml2.so.16", "", "libxml2-16"},
    {"libz", "", "libzlib"},
    {"libzstd", "", "zstd"},
};

/// A driver whose library is missing still has the name that its manifest gives.
const std::string& path_of(const discovery::Candidate& driver) {
    return driver.library.empty() ? driver.name : driver.library;
}

}  // namespace

Installer installer_of(const discovery::Candidate& driver, const System& system) {
    using discovery::Origin;
    const auto& path = path_of(driver);
    if (driver.origin == Origin::wheel || text::contains(path, "-packages/") ||
        os::posix_paths.is_within(path, system.variable("VIRTUAL_ENV")))
        return Installer::pip;
    if (os::posix_paths.is_within(path, system.variable("CONDA_PREFIX"))) return Installer::conda;
    // The path is checked before the origin, as an environment may link to the system's manifests.
    for (const char* folder : {"/usr/lib", "/usr/lib32", "/usr/lib64", "/lib", "/lib64"}) {
        if (os::posix_paths.is_within(path, folder)) return Installer::system;
    }
    if (driver.origin == Origin::virtual_environment) return Installer::pip;
    if (driver.origin == Origin::conda) return Installer::conda;
    return os::posix_paths.is_bare_name(path) ? Installer::system : Installer::unknown;
}

bool is_in_active_environment(const discovery::Candidate& driver, const System& system) {
    return std::ranges::any_of(std::array{"VIRTUAL_ENV", "CONDA_PREFIX"}, [&](auto variable) {
        const auto prefix = system.variable(variable);
        return os::posix_paths.is_within(path_of(driver), prefix) ||
               os::posix_paths.is_within(driver.source, prefix);
    });
}

std::string environment_packages(Installer installer, std::string_view library) {
    if (installer != Installer::pip && installer != Installer::conda) return {};
    const auto name = os::posix_paths.file_name(library);
    if (installer == Installer::conda) {
        if (const auto major = major_version(name, "libLLVM"))
            return text::concat("libllvm", *major);
        if (name.starts_with("libclang-cpp.so.")) {
            if (auto package = guess_apt_package(name); !package.empty()) return package;
        }
    }
    // A wheel adds a hash to the names of its libraries: libpocl-21062cec.so.
    const auto stem = name.starts_with("libpocl-") ? "libpocl" : discovery::library_stem(name);
    for (const auto& [names, pip, conda] : environment_libraries) {
        if (text::has_word(names, name) || text::has_word(names, stem))
            return std::string(installer == Installer::pip ? pip : conda);
    }
    return {};
}

bool is_intel_compiler_library(std::string_view library) {
    return text::has_word(intel_compiler_libraries, discovery::library_stem(library));
}

}  // namespace anycl::doctor::packaging
