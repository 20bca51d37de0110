#include "discovery/candidate.hpp"

#include "discovery/names.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {

std::string_view name_of(Origin origin) {
    return name_in(
        {"system", "variable", "conda", "virtual-environment", "wheel", "nix", "flatpak",
         "unregistered", "last-resort", "adapter", "package", "registry", "framework", "homebrew"},
        origin);
}

std::string_view name_of(Fate fate) {
    return name_in({"kept", "bad-manifest", "missing-library", "invalid-library", "foreign-library",
                    "is-loader", "duplicate", "load-failed", "crashed", "hung", "nonsense",
                    "conflict", "not-needed", "switched-off", "outdated"},
                   fate);
}

std::string describe(const Candidate& candidate) {
    if (!candidate.is_kept())
        return text::concat("skipped ", candidate.label(), ": ", candidate.reason);
    if (!candidate.is_registered()) {
        return text::concat("adopted ", candidate.library, ": ", candidate.reason);
    }
    auto line = text::concat("kept ", candidate.library, " from ", candidate.source, ", with ",
                             text::counted(devices_of(candidate.listing).size(), "device"));
    if (!candidate.repairs.empty())
        line += "; repaired: it " + text::join(candidate.repairs, ", and ");
    return line;
}

}  // namespace anycl::discovery
