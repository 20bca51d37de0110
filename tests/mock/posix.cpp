#include <algorithm>
#include <csignal>
#include <cstdlib>

#include <sys/mman.h>
#include <unistd.h>

#include "mock/system.hpp"

namespace anycl::mock {

const void* guarded_copy(std::span<void* const> slots) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto* memory =
        static_cast<char*>(mmap(nullptr, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(memory, page, PROT_READ | PROT_WRITE);
    void** table = reinterpret_cast<void**>(memory + page) - slots.size();
    std::ranges::copy(slots, table);
    mprotect(memory, page, PROT_READ);
    return table;
}

void die_of(int signal) {
    std::signal(signal, SIG_DFL);  // past any sanitizer's handler
    std::raise(signal);
    std::_Exit(1);
}

void set_variable(const std::string& name) { setenv(name.c_str(), "1", 1); }

}  // namespace anycl::mock
