// Users, groups, and what they may open.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace anycl::os {

struct Identity {
    std::uint32_t user = 0;
    std::uint32_t group = 0;
    std::vector<std::uint32_t> other_groups;

    static Identity current();
};

// These return the id as a number if it has no name.
std::string user_name(std::uint32_t id);
std::string group_name(std::uint32_t id);

/// Returns the user's home folder, or an empty string if the user has no account entry.
std::string home_folder(std::uint32_t user);

/// Returns the groups that the user would have after logging in again.
std::vector<std::string> configured_groups(std::uint32_t user);

/// Returns why a device node cannot be opened for reading and writing, or an empty string if it
/// can.
std::string why_node_is_closed(const std::string& path);

/// Returns a clause that says why the folder, or a file in it, cannot be created. Returns an empty
/// string if both can.
std::string why_unwritable(const std::string& folder);

}  // namespace anycl::os
