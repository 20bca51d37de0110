#include "os/accounts.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/posix/blocked_signals.hpp"
#include "os/posix/errors.hpp"
#include "os/posix/per_system.hpp"
#include "text/strings.hpp"

namespace anycl::os {

Identity Identity::current() {
    Identity identity{geteuid(), getegid()};
    auto& groups = identity.other_groups;
    groups.resize(std::max(getgroups(0, nullptr), 0));
    groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
    return identity;
}

std::string user_name(std::uint32_t id) {
    const passwd* entry = getpwuid(id);
    return entry ? entry->pw_name : std::to_string(id);
}

std::string group_name(std::uint32_t id) {
    const group* entry = getgrgid(id);
    return entry ? entry->gr_name : std::to_string(id);
}

std::string home_folder(std::uint32_t user) {
    const passwd* entry = getpwuid(user);
    return entry ? entry->pw_dir : "";
}

std::vector<std::string> configured_groups(std::uint32_t user) {
    const passwd* entry = getpwuid(user);
    using Id = std::conditional_t<is_macos(), int, gid_t>;
    std::vector<Id> ids(1024);
    int count = static_cast<int>(ids.size());
    if (!entry ||
        getgrouplist(entry->pw_name, static_cast<Id>(entry->pw_gid), ids.data(), &count) < 0)
        return {};
    std::vector<std::string> names(count);
    for (int i = 0; i < count; ++i) names[i] = group_name(ids[i]);
    return names;
}

std::string why_node_is_closed(const std::string& path) {
    // Only a real open() meets SELinux and the device cgroup.
    const int descriptor = open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0) return error_text();
    close(descriptor);
    return {};
}

std::string why_unwritable(const std::string& folder) {
    auto nearest = absolute_path(folder);
    while (!exists(nearest) && parent(nearest) != nearest) nearest = parent(nearest);
    if (!is_folder(nearest)) return nearest + " is not a folder";
    // A signal that ended the process now would leave the test file behind.
    const BlockedSignals blocked;
    std::string trial = join(nearest, ".anycl-XXXXXX");
    const int descriptor = mkostemp(trial.data(), O_CLOEXEC);
    if (descriptor < 0) return text::concat(nearest, " cannot be written: ", error_text());
    const auto problem = write(descriptor, "x", 1) == 1 ? "" : error_text();
    close(descriptor);
    remove_file(trial);
    if (!problem.empty()) return text::concat(nearest, " cannot be written: ", problem);
    // PoCL loads the kernels that it has cached as shared libraries.
    return is_mounted_noexec(nearest) ? nearest + " is on a volume that is mounted noexec" : "";
}

}  // namespace anycl::os
