#include "os/limits.hpp"

#include <pthread.h>

#include "os/files.hpp"
#include "os/library.hpp"
#include "os/posix/per_system.hpp"
#include "text/strings.hpp"

namespace anycl::os {

void set_stack_of_new_threads(std::size_t size) {
    // glibc has this function only from 2.18.
    const auto set_default = reinterpret_cast<int (*)(const pthread_attr_t*)>(
        global_symbol("pthread_setattr_default_np"));
    if (!set_default) return;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, size);
    set_default(&attributes);
    pthread_attr_destroy(&attributes);
}

std::string confinement() {
    auto state = read_file("/proc/self/cgroup", 1 << 16).value;
    state += link_target("/proc/self/ns/mnt").value_or("");
    state += read_file("/proc/self/attr/current", 1 << 16).value;
    for (const auto& line : text::split(read_file("/proc/self/status", 1 << 20).value, "\n")) {
        if (text::has_word("Gid Groups Seccomp Seccomp_filters NoNewPrivs",
                           line.substr(0, line.find(':'))))
            state += line;
    }
    return state;
}

}  // namespace anycl::os
