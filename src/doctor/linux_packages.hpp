// The commands with which each distribution, or conda, installs things.
#pragma once

#include <string>

#include "doctor/remedies.hpp"

namespace anycl::doctor {

class LinuxPackages {
public:
    explicit LinuxPackages(const Facts& facts) : facts_(facts) {}

    std::string as_root(const std::string& command) const;
    std::string install(Package package) const;
    std::string install_32_bit(Package package) const;
    /// Installs whichever package holds a library, such as libtinfo.so.5.
    std::string install_library(const std::string& soname) const;
    /// Empty if the driver came from no package that the doctor knows.
    std::string reinstall(const discovery::Candidate& driver) const;

private:
    const Facts& facts_;
};

}  // namespace anycl::doctor
