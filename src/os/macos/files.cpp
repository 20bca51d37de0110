#include "os/files.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>

#include <fcntl.h>
#include <libproc.h>
#include <sys/attr.h>
#include <sys/mount.h>
#include <unistd.h>

#include "os/posix/hidden_process.hpp"
#include "os/posix/per_system.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// The start of what getattrlistbulk() writes for each file.
struct FolderEntry {
    std::uint32_t length;
    attribute_set_t returned;
    attrreference_t name;
};

/// readdir() would allocate.
void remove_contents(int folder) {
    attrlist wanted{.bitmapcount = ATTR_BIT_MAP_COUNT,
                    .commonattr = ATTR_CMN_RETURNED_ATTRS | ATTR_CMN_NAME};
    alignas(8) std::array<char, 2048> entries{};
    for (int count = 0;
         (count = getattrlistbulk(folder, &wanted, entries.data(), entries.size(), 0)) > 0;) {
        for (const char* next = entries.data(); count > 0; --count) {
            const auto* entry = reinterpret_cast<const FolderEntry*>(next);
            const auto* name = reinterpret_cast<const char*>(&entry->name);
            if ((entry->returned.commonattr & ATTR_CMN_NAME) != 0)
                remove_tree(folder, name + entry->name.attr_dataoffset);
            next += entry->length;
        }
    }
}

}  // namespace

std::string make_memory_file(std::string_view) { return {}; }

bool is_mounted_noexec(const std::string& path) {
    struct statfs volume{};
    return statfs(path.c_str(), &volume) == 0 && (volume.f_flags & MNT_NOEXEC) != 0;
}

void remove_tree(int parent_folder, const char* name) {
    if (unlinkat(parent_folder, name, 0) == 0) return;
    // A listing may skip files while others are removed.
    for (int passes = 0; passes < 8; ++passes) {
        const int folder =
            openat(parent_folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (folder < 0) return;
        remove_contents(folder);
        close(folder);
        if (unlinkat(parent_folder, name, AT_REMOVEDIR) == 0 || errno != ENOTEMPTY) return;
    }
}

void close_descriptors_from(int first) {
    // The limit on descriptors may be far too high to try each. A sandbox may refuse the list.
    std::array<proc_fdinfo, 256> listed{};
    for (int size = sizeof listed; size == sizeof listed;) {
        size = proc_pidinfo(getpid(), PROC_PIDLISTFDS, 0, listed.data(), sizeof listed);
        for (int i = 0; i < size / static_cast<int>(sizeof(proc_fdinfo)); ++i) {
            if (listed[i].proc_fd >= first) close(listed[i].proc_fd);
        }
        if (size > 0) continue;
        for (int descriptor = first; descriptor < OPEN_MAX; ++descriptor) close(descriptor);
    }
}

std::string random_text() { return text::concat(arc4random(), ' ', arc4random()); }

}  // namespace anycl::os
