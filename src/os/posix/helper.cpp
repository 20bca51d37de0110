#include "os/helper.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>

#include <fcntl.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "os/core_dumps.hpp"
#include "os/process.hpp"

namespace anycl::os {
namespace {

constinit int parent_channel = -1;
constinit pid_t helper = 0;
void (*variable_observer)(const char*) = nullptr;

void note_variable(const char* name) {
    // A replaced malloc may read variables too.
    static thread_local bool busy = false;
    if (busy || getpid() != helper) return;
    busy = true;
    // Leaked, as drivers read variables in their exit handlers.
    static auto* const seen = new std::set<std::string>;
    static constinit std::mutex mutex;
    if (const std::scoped_lock lock(mutex); seen->emplace(name).second) variable_observer(name);
    busy = false;
}

}  // namespace

void become_helper() {
    helper = getpid();
    parent_channel = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    // Or a driver's last words would die in the buffer.
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    turn_off_core_dumps();
    // The linker has read it. Programs that a driver starts need not be traced.
    unsetenv("LD_DEBUG");
}

void write_to_parent(std::string_view bytes) {
    while (!bytes.empty() && getpid() == helper) {
        const auto written = write(parent_channel, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return;
        if (written > 0) bytes.remove_prefix(written);
    }
}

void watch_variables(void (*observer)(const char*)) { variable_observer = observer; }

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

// These take the place of libc's for every library in the helper. They can run before any
// constructor or sanitizer has started, so they call nothing until an observer is set.
extern "C" [[gnu::no_sanitize("address", "thread", "undefined")]] char* getenv(
    const char* name) noexcept {
    if (anycl::os::variable_observer) anycl::os::note_variable(name);
    for (char** entry = environ; entry && *entry; ++entry) {
        std::size_t length = 0;
        while (name[length] != '\0' && name[length] == (*entry)[length]) ++length;
        if (name[length] == '\0' && (*entry)[length] == '=') return *entry + length + 1;
    }
    return nullptr;
}

extern "C" [[gnu::no_sanitize("address", "thread", "undefined")]] char* secure_getenv(
    const char* name) noexcept {
    return getauxval(AT_SECURE) == 0 ? getenv(name) : nullptr;
}
