// Handles the old copies that Windows' driver installers leave behind, and the registry entries
// that they leave out.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/known_drivers.hpp"

namespace anycl::discovery {

/// Returns whether to look for unregistered copies of a driver. The DriverStore is slow to search,
/// and has old releases and drivers for absent hardware. So on Windows the search is made only for
/// an adapter that has no registered driver.
bool needs_unregistered_search(const KnownDriver& driver, const Host& host,
                               const std::vector<Candidate>& candidates);

/// Sets `newer_copy` where an adapter has a later release of the same driver. An old copy may list
/// a new GPU, and crash on it.
void mark_old_copies(std::vector<Candidate>& candidates);

}  // namespace anycl::discovery
