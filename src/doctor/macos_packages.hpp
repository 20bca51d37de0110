// The commands of Homebrew and conda that install OpenCL's parts on a Mac.
#pragma once

#include <string>
#include <string_view>

#include "doctor/facts.hpp"

namespace anycl::doctor {

/// The architectures of Macs, as binary::Interface names them.
inline constexpr std::string_view mac_arm = "aarch64";
inline constexpr std::string_view mac_intel = "x86-64";

class MacosPackages {
public:
    explicit MacosPackages(const System& system) : system_(system) {}

    std::string_view native_machine() const {
        return system_.is_apple_silicon ? mac_arm : mac_intel;
    }
    /// Returns the architecture of the doctor, for which it has tried the drivers.
    std::string_view own_machine() const {
        return system_.is_translated ? mac_intel : native_machine();
    }
    /// Returns whether the file is part of the active conda environment.
    bool is_condas(const std::string& path) const;
    /// Returns the folder of manifests that Homebrew's loader reads.
    std::string vendors_folder() const;

    /// Installs into the active conda environment, or else with Homebrew.
    std::string install(std::string_view formula, std::string_view conda_package) const;
    /// Installs with the Homebrew of one architecture. Apple silicon may have both.
    std::string brew_for(std::string_view machine, std::string_view formula) const;
    /// Makes a new conda environment of the machine's own architecture.
    std::string create_environment(std::string_view packages) const;
    /// Returns "" for any driver but a PoCL of Homebrew's or conda's.
    std::string reinstall(const discovery::Candidate& driver) const;

private:
    const System& system_;
};

/// Returns the name of the standalone command for an architecture.
std::string_view macos_command_for(std::string_view machine);

}  // namespace anycl::doctor
