#include "os/files.hpp"

#include <array>

#include <dirent.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "os/linux/system_calls.hpp"
#include "os/posix/descriptors.hpp"
#include "os/posix/per_system.hpp"
#include "text/strings.hpp"

namespace anycl::os {

std::string make_memory_file(std::string_view bytes) {
    const int descriptor = create_memfd("anycl");
    if (descriptor < 0) return {};
    auto path = text::concat("/proc/self/fd/", descriptor);
    if (write_all(descriptor, bytes) == 0 && exists(path)) return path;
    close(descriptor);
    return {};
}

bool is_mounted_noexec(const std::string& path) {
    struct statvfs volume{};
    return statvfs(path.c_str(), &volume) == 0 && (volume.f_flag & ST_NOEXEC) != 0;
}

void remove_tree(int parent_folder, const char* name) {
    if (unlinkat(parent_folder, name, 0) == 0) return;
    const int folder = openat(parent_folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0) return;
    alignas(dirent64) std::array<char, 1024> entries{};
    for (ssize_t size = 0;
         (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
        for (ssize_t offset = 0; offset < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(&entries[offset]);
            const std::string_view inner = entry->d_name;
            if (inner != "." && inner != "..") remove_tree(folder, entry->d_name);
            offset += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent_folder, name, AT_REMOVEDIR);
}

std::string random_text() { return read_file("/proc/sys/kernel/random/uuid", 64).value; }

}  // namespace anycl::os
