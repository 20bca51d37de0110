// Builds the install commands of each distribution, pip and conda. Each result can be pasted into a
// shell: advice follows as a comment, and where no command would do, the result is only a comment.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"
#include "doctor/linux_deployment.hpp"
#include "doctor/package.hpp"
#include "doctor/packaging/distribution.hpp"

namespace anycl::doctor {

class LinuxPackages {
public:
    explicit LinuxPackages(const Facts& facts);

    std::string install(Package package) const;
    std::string install_32_bit(Package package) const;
    /// Installs whichever package holds a library, such as libtinfo.so.5.
    std::string install_library(const std::string& soname) const;
    /// Installs Intel's runtime of that release, such as "24.35", or a later one.
    std::string install_newer_intel(std::string_view least_release) const;
    /// Installs Mesa's OpenCL driver of that release, such as "24.2", or a later one.
    std::string install_mesa(std::string_view least_release) const;
    /// Installs Clang's opencl-c-base.h. `llvm_major` is 0 if the version is unknown.
    std::string install_clang_headers(int llvm_major) const;
    /// Installs a library for a driver that pip or conda installed. Returns "" for the system's
    /// drivers, and for a library that the doctor does not know.
    std::string install_in_environment(const discovery::Candidate& driver,
                                       const std::string& soname) const;
    /// Returns "" if the driver came from no package that the doctor knows.
    std::string reinstall(const discovery::Candidate& driver) const;

private:
    std::string install_named(std::string_view names) const;
    /// Offers an alternative to a package that the distribution lacks.
    std::string install_substitute(Package package) const;
    std::string install_intel_legacy() const;
    std::string install_apt_library(const std::string& soname) const;
    std::string run_environment_installer(const discovery::Candidate& driver,
                                          const std::string& library,
                                          std::string_view options) const;
    std::string reinstall_from_distribution(const discovery::Candidate& driver) const;
    /// Returns the system's drivers that apt would remove to install the package.
    std::vector<const Driver*> displaced_by(Package package) const;
    /// If installing the package would remove a working GPU's driver, returns advice to give
    /// instead. Otherwise returns "".
    std::string spare_working_gpu(Package package) const;
    /// Returns what must be done first, or what the installation removes. Most packages have no
    /// caveat.
    std::string caveat(Package package) const;

    const Facts& facts_;
    LinuxDeployment deployment_{facts_.system};
    packaging::Family family_;
    /// The release of Debian or Ubuntu, or null for any other family.
    const packaging::AptRelease* apt_;
};

}  // namespace anycl::doctor
