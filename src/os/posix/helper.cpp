#include "os/helper.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

#include "os/core_dumps.hpp"
#include "os/process.hpp"

namespace anycl::os {
namespace {

constinit int parent_channel = -1;
constinit pid_t helper = 0;

}  // namespace

void become_helper() {
    helper = getpid();
    parent_channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // Otherwise a crashing driver's last output would be lost in the buffer.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    turn_off_core_dumps();
    // The dynamic linker has read this already. Programs that a driver starts need no trace.
    unsetenv("LD_DEBUG");
}

void write_to_parent(std::string_view bytes) {
    while (!bytes.empty() && getpid() == helper) {
        const auto written = write(parent_channel, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return;
        if (written > 0) bytes.remove_prefix(written);
    }
}

void die_of_caught_crash() {}

std::map<std::string, std::uintptr_t> signal_handlers() {
    std::map<std::string, std::uintptr_t> handlers;
    for (int number = 1; number <= SIGSYS; ++number) {
        struct sigaction action{};
        sigaction(number, nullptr, &action);
        handlers[signal_name(number)] = reinterpret_cast<std::uintptr_t>(action.sa_handler);
    }
    return handlers;
}

}  // namespace anycl::os
