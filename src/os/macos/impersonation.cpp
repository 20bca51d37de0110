#include "os/impersonation.hpp"

namespace anycl::os {

Outcome<std::string> run_in_place_of(int, const std::function<void()>&,
                                     const std::function<void(const std::string&)>&) {
    return {.error = "macOS cannot run code in the sandbox of another process"};
}

bool has_no_new_privs(std::optional<int>) { return false; }

}  // namespace anycl::os
