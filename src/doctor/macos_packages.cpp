#include "doctor/macos_packages.hpp"

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::string_view brew_vendors = "/etc/OpenCL/vendors";
constexpr std::string_view from_conda_forge = "conda install -c conda-forge ";

std::string_view brew_prefix_for(std::string_view machine) {
    return machine == mac_arm ? "/opt/homebrew" : "/usr/local";
}

}  // namespace

bool MacosPackages::is_condas(const std::string& path) const {
    return os::posix_paths.is_within(path, system_.variable("CONDA_PREFIX"));
}

std::string MacosPackages::vendors_folder() const {
    return text::concat(brew_prefix_for(own_machine()), brew_vendors);
}

std::string MacosPackages::install(std::string_view formula, std::string_view conda_package) const {
    if (!system_.variable("CONDA_PREFIX").empty())
        return text::concat(from_conda_forge, conda_package);
    return system_.is_translated ? brew_for(mac_intel, formula)
                                 : text::concat("brew install ", formula);
}

std::string MacosPackages::brew_for(std::string_view machine, std::string_view formula) const {
    if (!system_.is_apple_silicon) return text::concat("brew install ", formula);
    return text::concat(machine == mac_arm ? "arch -arm64 " : "arch -x86_64 ",
                        brew_prefix_for(machine), "/bin/brew install ", formula);
}

std::string MacosPackages::create_environment(std::string_view packages) const {
    // An Intel build of conda would choose Intel's packages.
    return text::concat(system_.is_apple_silicon ? "CONDA_SUBDIR=osx-arm64 " : "",
                        "conda create -n opencl -c conda-forge ", packages);
}

std::string MacosPackages::reinstall(const discovery::Candidate& driver) const {
    const auto& path = driver.library.empty() ? driver.name : driver.library;
    if (!text::contains(path + os::posix_paths.file_name(driver.source), "pocl")) return {};
    // conda's pocl is an empty package that depends on the others.
    constexpr std::string_view again = "--force-reinstall pocl pocl-core pocl-cpu";
    if (is_condas(path) || is_condas(driver.source)) return text::concat(from_conda_forge, again);
    if (driver.origin == discovery::Origin::conda) {
        const auto prefix = driver.source.substr(0, driver.source.rfind(brew_vendors));
        return text::concat(from_conda_forge, "-p ", text::shell_quote(prefix), ' ', again);
    }
    const bool is_brewed = driver.origin == discovery::Origin::homebrew ||
                           text::contains(path, "/Cellar/") || text::contains(path, "/homebrew/");
    return is_brewed ? "brew reinstall pocl" : "";
}

std::string_view macos_command_for(std::string_view machine) {
    return machine == mac_arm ? "anycl-macos-arm64" : "anycl-macos-x86_64";
}

}  // namespace anycl::doctor
