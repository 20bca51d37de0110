// Fixes as shell commands for one system. Words of advice follow a `#`, so a fix can be pasted
// whole.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"

namespace anycl::doctor {

enum class Package { pocl, nvidia, nvidia_module, amd, intel, mesa, loader, loader_link, linker };

class Remedies {
public:
    explicit Remedies(const System& system) : system_(system) {}

    std::string as_root(const std::string& command) const;

    /// `nvidia_version` picks Ubuntu's package to match the kernel module.
    std::string install(Package package, const std::string& nvidia_version = "") const;
    /// The 32-bit x86 build of a package.
    std::string install_32_bit(Package package) const;
    /// Installs whichever package holds a library, such as libtinfo.so.5.
    std::string install_library(const std::string& soname) const;
    /// Empty if the driver came from no package that the doctor knows.
    std::string reinstall(const discovery::Candidate& driver) const;

    std::string write_manifest(const std::string& path, const std::string& library) const;
    /// Renames the manifest, or takes the driver out of the variable that names it.
    std::string disable(const discovery::Candidate& driver) const;
    /// A command that changes files, with sudo where the place needs it.
    std::string on_file(const std::string& path, const std::string& command) const;

    static std::string update_flatpak();
    static std::string set(const std::string& variable, const std::string& value);
    /// Puts an entry first in a list variable.
    static std::string prepend(const std::string& variable, const std::string& entry);

private:
    const System& system_;
};

/// Appends advice to a command, as a comment.
std::string with_advice(const std::string& command, std::string_view advice);

}  // namespace anycl::doctor
