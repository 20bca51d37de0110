#include "os/posix/exec_limits.hpp"

#include <algorithm>
#include <climits>
#include <numeric>

#include <unistd.h>

#include "os/system.hpp"

namespace anycl::os {
namespace {

/// Each string takes its terminator and a pointer as well.
std::size_t exec_size(const std::string& string) { return string.size() + 1 + sizeof(char*); }

std::size_t exec_size(const std::vector<std::string>& strings) {
    return std::accumulate(
        strings.begin(), strings.end(), std::size_t{0},
        [](std::size_t sum, const std::string& string) { return sum + exec_size(string); });
}

/// Returns the bytes that the arguments and the variables may take together.
std::size_t exec_capacity() {
    // Linux stops here however large the stack is, which an older libc does not know.
    constexpr std::size_t ceiling = 6 << 20;
    // The kernel stores the program's path beside them.
    return std::min<std::size_t>(sysconf(_SC_ARG_MAX), ceiling) - PATH_MAX;
}

bool is_essential(const std::string& entry) {
    constexpr const char* prefixes[] = {"ANYCL_",  "DYLD_", "LD_",   "OCL_",
                                        "OPENCL_", "HOME=", "PATH=", "TMPDIR="};
    return std::ranges::any_of(prefixes,
                               [&entry](const char* prefix) { return entry.starts_with(prefix); });
}

}  // namespace

std::vector<std::string> passable_variables(const Command& command) {
    auto entries = command.environment.entries();
    if (is_linux()) {
        const std::size_t longest = 32 * sysconf(_SC_PAGESIZE);  // MAX_ARG_STRLEN
        std::erase_if(entries, [&](const std::string& entry) { return entry.size() >= longest; });
    }

    const auto capacity = exec_capacity();
    auto size = exec_size(command.arguments) + exec_size(entries);
    if (size <= capacity) return entries;
    std::ranges::stable_sort(entries, {}, [](const std::string& entry) {
        return std::pair(!is_essential(entry), entry.size());
    });
    for (; size > capacity && !entries.empty(); entries.pop_back())
        size -= exec_size(entries.back());
    return entries;
}

}  // namespace anycl::os
