#include "api/functions.hpp"

namespace anycl::api {

const Function* find_in_table(std::string_view name) {
    for (const Function& function : functions) {
        if (name == function.name) return &function;
    }
    return nullptr;
}

const Function* find_function(std::string_view name) {
    const Function* function = find_in_table(name);
    return function && function->exported ? function : nullptr;
}

std::size_t guaranteed_slots(Version version) {
    std::size_t count = 0;
    for (const Function& function : functions) {
        if (function.is_core() && function.since <= version) count = slot_of(function) + 1;
    }
    return count;
}

}  // namespace anycl::api
