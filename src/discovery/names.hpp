// Converts between enumerators and their names, for records, logs and JSON.
#pragma once

#include <optional>
#include <string_view>

namespace anycl::discovery {

/// Returns the enumerator whose name_of() is `name`. name_of() must return an empty name past the
/// last enumerator.
template <typename Enum>
std::optional<Enum> from_name(std::string_view name) {
    for (int value = 0; !name_of(static_cast<Enum>(value)).empty(); ++value) {
        if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
    }
    return std::nullopt;
}

/// Returns the entry of `names` for `value`, or an empty name past the end, as name_of() must.
template <typename Enum, std::size_t Count>
std::string_view name_in(const char* const (&names)[Count], Enum value) {
    const auto index = static_cast<std::size_t>(value);
    return index < Count ? names[index] : "";
}

}  // namespace anycl::discovery
