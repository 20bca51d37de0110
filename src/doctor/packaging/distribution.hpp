// Identifies a machine's distribution, and lists what each release of Debian and Ubuntu offers.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "doctor/facts.hpp"

namespace anycl::doctor::packaging {

enum class Family { debian, ubuntu, fedora, arch, other };

/// The releases, oldest first. Ubuntu takes its packages from Debian, so a package name is valid
/// for a range of these.
enum class Suite {
    focal,
    bullseye,
    jammy,
    bookworm,
    noble,
    oracular,
    plucky,
    trixie,
    questing,
    resolute,
    /// Testing and sid, whose os-release files are the same.
    forky,
};

struct AptRelease {
    enum Extra : unsigned { rocm = 1, intel_legacy = 2, intel_ppa = 4 };

    Suite suite;
    Family family;
    std::string_view codename;
    std::string_view number;
    /// The versions of Intel's runtime and Mesa in this release, with its updates. A version is
    /// empty if there is no package.
    std::string_view intel;
    std::string_view mesa;
    std::string_view backported_mesa;
    /// The suffixes of the release's libllvm packages. The first is the one that Mesa uses.
    std::string_view llvms;
    unsigned extras = 0;

    bool has(Extra extra) const { return (extras & extra) != 0; }
    /// Returns the package suffix, such as "17t64" for 17, or "" if the release lacks that version.
    std::string llvm_suffix(int major) const;
    /// Returns a name such as "Debian 13".
    std::string title() const;
};

std::span<const AptRelease> apt_releases();

Family family_of(const System& system);

/// Returns the nearest known release, the newest if the facts give no hint, or null outside Debian
/// and Ubuntu.
const AptRelease* apt_release_of(const System& system);

}  // namespace anycl::doctor::packaging
