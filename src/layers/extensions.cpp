#include "layers/extensions.hpp"

#include <algorithm>
#include <bit>

#include "text/strings.hpp"

namespace anycl::layers {
namespace {

/// Without their suffix, these are core functions with the same parameters and meaning.
constexpr std::array<std::string_view, 2> promoted{"clCreateCommandQueueWithPropertiesKHR",
                                                   "clCreateProgramWithILKHR"};

/// Functions with these prefixes only ask or hint.
constexpr std::array<std::string_view, 4> harmless{"clGet", "clIcd", "clSetPerfHint", "clUnload"};

}  // namespace

std::string forward_lookup(Call& call) {
    call.forward();
    if (call.result == 0) return {};
    const std::string_view name = call.get<const char*>(Role::function_name);
    // Some drivers hand out their core functions too.
    const api::Function* function = api::find_function(name);
    if (std::ranges::count(promoted, name) > 0)
        function = api::find_function(name.substr(0, name.rfind("KHR")));
    if (function) {
        call.result = to_word(std::bit_cast<api::Slots>(own_table())[api::slot_of(*function)]);
        return {};
    }
    const auto is_prefix = [name](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(harmless, is_prefix)) return {};
    return text::concat("looked up ", name, ", an extension function whose calls pass anycl by");
}

}  // namespace anycl::layers
