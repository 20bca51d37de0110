// Making up for what Windows' driver installers leave behind, or leave out.
#pragma once

#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/known_drivers.hpp"

namespace anycl::discovery {

/// Whether to look for unregistered copies of a driver. The DriverStore is slow to search, and has
/// old releases and drivers for absent hardware, so on Windows only an adapter without one counts.
bool is_worth_seeking(const KnownDriver& driver, const Host& host,
                      const std::vector<Candidate>& candidates);

/// Sets `newer_copy` where an adapter has a later release of the same driver. An old copy may list
/// a new GPU, and crash on it.
void mark_old_copies(std::vector<Candidate>& candidates);

}  // namespace anycl::discovery
