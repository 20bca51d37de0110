// Small string helpers. They know ASCII only, so the locale never changes a result.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::text {

std::string_view trim(std::string_view text);
/// Trims the text, and removes a pair of double quotes around it.
std::string_view unquoted(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

bool contains(std::string_view text, std::string_view part);
bool contains_ignoring_case(std::string_view text, std::string_view part);
/// Returns whether a space-separated list, such as a device's extensions, holds `word`.
bool has_word(std::string_view list, std::string_view word);

/// Cuts at each of the `separators` and leaves out empty parts.
std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Orders runs of digits by value, so that "rocm-5.10" follows "rocm-5.9".
bool natural_less(std::string_view left, std::string_view right);

/// Returns the FNV-1a hash as 16 hexadecimal digits. It detects accidents, not forgery.
std::string checksum(std::string_view bytes);

/// Returns a text such as "1 device" or "2 devices".
std::string counted(std::size_t count, std::string_view noun);

/// Returns the value of `text`, if all of it is one number that fits.
template <std::integral Number>
std::optional<Number> parse(std::string_view text, int base = 10) {
    Number value{};
    const char* end = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value, base);
    if (error != std::errc{} || stop != end) return std::nullopt;
    return value;
}

/// Joins strings and integers. It serves the parts that the loader holds, which do without fmt.
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::string result;
    const auto append = [&result]<typename Part>(const Part& part) {
        if constexpr (std::integral<Part> && !std::same_as<Part, char>) {
            result += std::to_string(part);
        } else {
            result += part;
        }
    };
    (append(parts), ...);
    return result;
}

}  // namespace anycl::text
