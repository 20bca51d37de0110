// Enumerators and their names, for records, logs and JSON.
#pragma once

#include <optional>
#include <string_view>

namespace anycl::discovery {

/// The enumerator whose name_of() is `name`. It relies on name_of() being empty past the last one.
template <typename Enum>
std::optional<Enum> from_name(std::string_view name) {
    for (int value = 0; !name_of(static_cast<Enum>(value)).empty(); ++value) {
        if (name_of(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
    }
    return std::nullopt;
}

/// For writing a name_of().
template <typename Enum, std::size_t Count>
std::string_view name_in(const char* const (&names)[Count], Enum value) {
    const auto index = static_cast<std::size_t>(value);
    return index < Count ? names[index] : "";
}

}  // namespace anycl::discovery
