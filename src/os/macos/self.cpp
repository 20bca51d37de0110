#include "os/self.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <crt_externs.h>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <pthread.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/macos/kernel_values.hpp"
#include "os/posix/per_system.hpp"

namespace anycl::os {

char**& variables_of_process() { return *_NSGetEnviron(); }

bool is_privileged() { return issetugid() != 0; }

std::string program_path() {
    std::array<char, PATH_MAX> path{};
    std::uint32_t size = path.size();
    return _NSGetExecutablePath(path.data(), &size) == 0 ? absolute_path(path.data()) : "";
}

std::string boot_id() {
    // A sandbox may hide the first. The second is the system's build, which each update changes.
    return kernel_text("kern.bootsessionuuid") + kernel_text("kern.osversion");
}

bool before_exit(void (*handler)()) {
    if (pthread_main_np() != 1) return false;
    // exit() destroys its thread's objects before any static one.
    struct AtThreadExit {
        void (*call)();
        ~AtThreadExit() { call(); }
    };
    static thread_local const AtThreadExit registered{handler};
    return true;
}

std::size_t readable_size(const void* address, std::size_t size) {
    // Given a bad address, the kernel answers with an error where a read of our own would crash.
    const auto is_readable = [](vm_address_t source) {
        char byte = 0;
        vm_size_t count = 0;
        return vm_read_overwrite(mach_task_self(), source, 1, reinterpret_cast<vm_address_t>(&byte),
                                 &count) == KERN_SUCCESS;
    };
    const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    std::size_t readable = 0;
    while (readable < size && is_readable(start + readable))
        readable += page - (start + readable) % page;
    return std::min(readable, size);
}

}  // namespace anycl::os
