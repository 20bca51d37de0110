// Interposes getenv() for every library in the probe helper, to learn which variables drivers read.
#include <cstdlib>
#include <mutex>
#include <set>

#include <sys/auxv.h>
#include <unistd.h>

#include "os/helper.hpp"

namespace anycl::os {
namespace {

constinit pid_t watched_process = 0;
void (*variable_observer)(const char*) = nullptr;

void note_variable(const char* name) {
    // A replaced malloc may read variables too.
    static thread_local bool busy = false;
    if (busy || getpid() != watched_process) return;
    busy = true;
    // Leaked, as drivers read variables in their exit handlers.
    static auto* const seen = new std::set<std::string>;
    static constinit std::mutex mutex;
    if (const std::scoped_lock lock(mutex); seen->emplace(name).second) variable_observer(name);
    busy = false;
}

}  // namespace

void watch_variables(void (*observer)(const char*)) {
    watched_process = getpid();
    variable_observer = observer;
}

}  // namespace anycl::os

// These functions replace libc's for every library in the helper. They can run before any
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
