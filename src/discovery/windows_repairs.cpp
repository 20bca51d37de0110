#include "discovery/windows_repairs.hpp"

#include <algorithm>

#include "discovery/windows_files.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

std::uint32_t vendor_id_of(const Candidate& candidate) {
    const KnownDriver* known = identify(candidate.name);
    return known ? known->vendor : 0;
}

/// Vendors have renamed their DLLs over the years.
bool is_same_driver(const Candidate& left, const Candidate& right) {
    return library_stem(left.library) == library_stem(right.library) ||
           (vendor_id_of(left) != 0 && vendor_id_of(left) == vendor_id_of(right));
}

}  // namespace

bool needs_unregistered_search(const KnownDriver& driver, const Host& host,
                               const std::vector<Candidate>& candidates) {
    if (!os::is_windows(host.system)) return true;
    const auto settles_it = [&driver](const Candidate& other) {
        return vendor_id_of(other) == driver.vendor && other.is_registered() &&
               (other.is_kept() || other.fate == Fate::switched_off);
    };
    const auto wants_it = [&driver](const os::DisplayAdapter& adapter) {
        return pci_vendor_of(adapter) == driver.vendor && !adapter.needs_restart;
    };
    const auto& adapters = host.windows.adapters;
    return std::ranges::none_of(candidates, settles_it) &&
           (adapters.empty() || std::ranges::any_of(adapters, wants_it));
}

void mark_old_copies(std::vector<Candidate>& candidates) {
    for (Candidate& candidate : candidates) {
        // What the user or an environment names is there on purpose.
        const bool is_systems =
            candidate.origin == Origin::adapter || candidate.origin == Origin::registry;
        if (!candidate.is_kept() || !is_systems) continue;
        const Candidate* newest = nullptr;
        for (const Candidate& other : candidates) {
            if (other.is_kept() && other.origin == Origin::adapter &&
                is_same_driver(other, candidate) &&
                (!newest || text::natural_less(newest->release, other.release)))
                newest = &other;
        }
        if (newest && newest != &candidate) candidate.newer_copy = newest->library;
    }
}

}  // namespace anycl::discovery
