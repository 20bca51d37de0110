#include "api/functions.hpp"

namespace anycl::api {

const Function* find_function(std::string_view name) {
    for (const Function& function : functions) {
        if (function.is_served() && name == function.name) return &function;
    }
    return nullptr;
}

std::size_t guaranteed_slots(Version version) {
    std::size_t count = 0;
    for (const Function& function : functions) {
        if (function.is_core() && function.since <= version) count = slot_of(function) + 1;
    }
    return count;
}

}  // namespace anycl::api
