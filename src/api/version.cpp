#include "api/version.hpp"

#include "text/strings.hpp"

namespace anycl::api {

std::string Version::text() const { return text::concat(major, '.', minor); }

std::optional<Version> Version::parse(std::string_view text) {
    for (const auto& word : text::split(text, " ")) {
        const auto numbers =
            text::split(word.substr(0, word.find_first_not_of("0123456789.")), ".");
        if (numbers.size() < 2) continue;
        const auto major = text::parse<int>(numbers[0]);
        const auto minor = text::parse<int>(numbers[1]);
        if (major && minor) return Version{*major, *minor};
    }
    return std::nullopt;
}

}  // namespace anycl::api
