#include "os/impersonation.hpp"

namespace anycl::os {

Outcome<std::string> run_in_place_of(int, const std::function<void()>&,
                                     const std::function<void(const std::string&)>&) {
    return {.error = "Windows cannot run code with the rights of another process"};
}

bool has_no_new_privs(std::optional<int>) { return false; }

}  // namespace anycl::os
