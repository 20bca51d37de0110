// The commands with which each distribution, pip or conda installs things. Each result can be
// pasted into a shell: advice follows as a comment, and is all there is where no command would do.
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
    /// Intel's runtime of that release or a later one: "24.35".
    std::string install_newer_intel(std::string_view least_release) const;
    /// Mesa's OpenCL driver of that release or a later one: "24.2".
    std::string install_mesa(std::string_view least_release) const;
    /// Installs Clang's opencl-c-base.h. The version is 0 if it is unknown.
    std::string install_clang_headers(int llvm_major) const;
    /// Supplies a library to a driver that pip or conda installed. Empty for the system's drivers,
    /// and for a library that the doctor does not know.
    std::string install_in_environment(const discovery::Candidate& driver,
                                       const std::string& soname) const;
    /// Empty if the driver came from no package that the doctor knows.
    std::string reinstall(const discovery::Candidate& driver) const;

private:
    std::string install_named(std::string_view names) const;
    /// For a package that the distribution lacks.
    std::string install_substitute(Package package) const;
    std::string install_intel_legacy() const;
    std::string install_apt_library(const std::string& soname) const;
    std::string run_environment_installer(const discovery::Candidate& driver,
                                          const std::string& library,
                                          std::string_view options) const;
    std::string reinstall_from_distribution(const discovery::Candidate& driver) const;
    /// The system's drivers that apt removes to install the package.
    std::vector<const Driver*> displaced_by(Package package) const;
    /// Advice in place of a command that would remove the driver of a working GPU. Else empty.
    std::string spare_working_gpu(Package package) const;
    /// What must be done first, or what the installation removes. Empty for most packages.
    std::string caveat(Package package) const;

    const Facts& facts_;
    LinuxDeployment deployment_{facts_.system};
    packaging::Family family_;
    /// Null unless the family is Debian's or Ubuntu's.
    const packaging::AptRelease* apt_;
};

}  // namespace anycl::doctor
