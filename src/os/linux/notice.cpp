#include "os/notice.hpp"

#include <cstdio>
#include <mutex>

#include <sys/mman.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/linux/system_calls.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// A lock that all copies of anycl share, because it is libc's.
struct StandardErrorLock {
    static void lock() { flockfile(stderr); }
    static void unlock() { funlockfile(stderr); }
};

}  // namespace

// A claim is an inaccessible mapping of an empty, named memfd. Any code in the process can see it,
// it survives fork() but not execve(), and it takes neither a descriptor nor a variable from the
// program.
bool claim_once(std::string_view name) {
    const auto mark = text::concat("anycl-", name);
    StandardErrorLock shared;
    const std::scoped_lock lock(shared);
    const auto mappings = read_file("/proc/self/maps", 64 << 20).value;
    if (text::contains(mappings, text::concat("/memfd:", mark, ' '))) return false;
    if (const int file = create_memfd(mark.c_str()); file >= 0) {
        [[maybe_unused]] const void* kept = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, file, 0);
        close(file);
    }
    return true;
}

}  // namespace anycl::os
