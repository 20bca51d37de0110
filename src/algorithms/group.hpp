// The host's side of group.cl.
#pragma once

#include <cstdint>
#include <string>

#include "array/site.hpp"

namespace anycl::engine {

enum class GroupVersion { local_memory, sub_groups, ptx };

/// Whether a trial kernel builds and gives the right answers. It waits, on a queue of its own.
bool passes_trial(Site& site, GroupVersion version);
/// The best version that passes its trial. Only the first call for a site takes time.
GroupVersion group_version(Site& site);

/// Puts group.cl before `source`, for groups of exactly `group` work-items: a multiple of 32, or a
/// smaller power of two. It defines ANYCL_GROUP.
Source with_group_operations(Source source, Site& site, std::int64_t group);

}  // namespace anycl::engine
