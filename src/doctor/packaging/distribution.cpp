#include "doctor/packaging/distribution.hpp"

#include <algorithm>
#include <vector>

#include "text/strings.hpp"

namespace anycl::doctor::packaging {
namespace {

constexpr std::pair<std::string_view, Family> family_ids[] = {{"debian", Family::debian},
                                                              {"ubuntu", Family::ubuntu},
                                                              {"fedora", Family::fedora},
                                                              {"rhel", Family::fedora},
                                                              {"arch", Family::arch}};

/// Facts saved by 0.1 have no codename, only a description such as "Debian GNU/Linux 12 (bookworm)"
/// or "Ubuntu 24.04.1 LTS".
bool is_named_by(const System& system, const AptRelease& release) {
    if (!system.codename.empty()) return system.codename == release.codename;
    return text::contains(system.description,
                          release.family == Family::ubuntu ? release.number : release.codename);
}

}  // namespace

std::string AptRelease::llvm_suffix(int major) const {
    for (const auto& suffix : {text::concat(major), text::concat(major, "t64")}) {
        if (text::has_word(llvms, suffix)) return suffix;
    }
    return {};
}

std::string AptRelease::title() const {
    return text::concat(family == Family::ubuntu ? "Ubuntu " : "Debian ", number);
}

std::span<const AptRelease> apt_releases() {
    using enum Family;
    using enum Suite;
    using enum AptRelease::Extra;
    // clang-format off
    static constexpr AptRelease releases[] = {
        //                                      Intel    Mesa    backport
        {bullseye, debian, "bullseye", "11",    "20.44", "20.3", "",     "11 9 13 16"},
        {bookworm, debian, "bookworm", "12",    "22.43", "22.3", "25.0", "15 13 14 16 19"},
        {trixie,   debian, "trixie",   "13",    "",      "25.0", "26.1", "19 17t64 18 22", rocm},
        {forky,    debian, "forky",    "14",    "26.27", "26.1", "",     "21 22", rocm},
        {focal,    ubuntu, "focal",    "20.04", "20.13", "21.2", "",     "12 9 10 11"},
        {jammy,    ubuntu, "jammy",    "22.04", "22.14", "23.2", "",     "15 11 12 13 14"},
        {noble,    ubuntu, "noble",    "24.04", "23.43", "25.2", "",
         "20 14t64 15t64 16t64 17t64 18 19", intel_ppa},
        {oracular, ubuntu, "oracular", "24.10", "24.35", "24.2", "",     "19 17t64 18"},
        {plucky,   ubuntu, "plucky",   "25.04", "24.52", "25.0", "",     "19 18 20"},
        {questing, ubuntu, "questing", "25.10", "25.31", "25.2", "",     "20 18 19 21",
         intel_legacy},
        {resolute, ubuntu, "resolute", "26.04", "26.05", "26.0", "",     "21 18 19 20 22",
         rocm | intel_legacy | intel_ppa},
    };
    // clang-format on
    return releases;
}

Family family_of(const System& system) {
    for (const auto& id : system.distributions) {
        for (const auto& [known_id, family] : family_ids) {
            if (id == known_id) return family;
        }
    }
    return Family::other;
}

const AptRelease* apt_release_of(const System& system) {
    const auto family = family_of(system);
    std::vector<const AptRelease*> releases;
    for (const AptRelease& release : apt_releases()) {
        if (release.family != family) continue;
        if (is_named_by(system, release)) return &release;
        releases.push_back(&release);
    }
    if (releases.empty()) return nullptr;
    // A derived distribution numbers its releases in its own way.
    const auto& id = system.distributions.front();
    if ((id != "debian" && id != "ubuntu") || system.release.empty()) return releases.back();
    return *std::find_if(releases.begin(), releases.end() - 1, [&](const AptRelease* release) {
        return !text::natural_less(release->number, system.release);
    });
}

}  // namespace anycl::doctor::packaging
