#include "os/self.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/library.hpp"
#include "os/posix/per_system.hpp"
#include "text/strings.hpp"

namespace anycl::os {

char**& variables_of_process() { return environ; }

bool is_privileged() { return getauxval(AT_SECURE) != 0; }

std::string program_path() {
    const auto* started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
    return started_as ? absolute_path(started_as) : std::string();
}

std::string boot_id() {
    return std::string(text::trim(read_file("/proc/sys/kernel/random/boot_id", 64).value));
}

bool before_exit(void (*handler)()) {
    if (syscall(SYS_gettid) != getpid()) return false;
    // exit() destroys its thread's objects first. atexit() comes too late for the static objects
    // that a library makes after this call, but glibc 2.17 has nothing else. A thread_local object
    // would not do: a C++ runtime that was built for that glibc uses atexit() on every one.
    static thread_local const bool is_registered = [handler] {
        auto* address = reinterpret_cast<void*>(handler);
        const auto at_thread_exit = reinterpret_cast<int (*)(void (*)(void*), void*, void*)>(
            global_symbol("__cxa_thread_atexit_impl"));
        const auto call = [](void* function) { reinterpret_cast<void (*)()>(function)(); };
        return (at_thread_exit ? at_thread_exit(call, address, address) : std::atexit(handler)) ==
               0;
    }();
    return is_registered;
}

std::size_t readable_size(const void* address, std::size_t size) {
    // Given a bad address, the kernel answers EFAULT where a read of our own would crash.
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return size;
    const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    std::size_t readable = 0;
    // This is a raw system call, since sanitizers would inspect the address of a write().
    while (readable < size && syscall(SYS_write, ends[1], start + readable, 1) == 1) {
        readable += page - (start + readable) % page;
    }
    close(ends[0]);
    close(ends[1]);
    return std::min(readable, size);
}

}  // namespace anycl::os
