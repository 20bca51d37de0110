#include <algorithm>
#include <cctype>
#include <utility>

#include "doctor/fields.hpp"
#include "doctor/saved_facts.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::string_view masked_user = "USER";
constexpr std::string_view masked_home = "/home/USER";
constexpr std::string_view masked_mac_home = "/Users/USER";
constexpr std::string_view masked_profile = R"(C:\Users\USER)";

/// Names that identify nobody, and that the checks need to read.
constexpr std::string_view impersonal =
    "root nvidia amd intel ubuntu debian fedora arch video render gpu cpu apple mac homebrew";

bool continues_a_word(std::string_view text, std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

std::string replace_word(std::string_view text, std::string_view word,
                         std::string_view replacement) {
    std::string result;
    for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word)) {
        result += text.substr(0, at);
        const bool whole = !continues_a_word(result, result.size() - 1) &&
                           !continues_a_word(text, at + word.size());
        result += whole ? replacement : word;
        text.remove_prefix(at + word.size());
    }
    return result.append(text);
}

/// Other users' homes appear too, in PATH-like variables and shared environments.
std::string without_home_names(std::string text, std::string_view homes) {
    for (auto at = text.find(homes); at != std::string::npos; at = text.find(homes, at + 1)) {
        const auto start = at + homes.size();
        const auto end = std::min(text.find_first_of("/: \t\n'\"", start), text.size());
        if (end > start) text.replace(start, end - start, masked_user);
    }
    return text;
}

/// A Windows profile's name may hold spaces, and may be spelt in any letter case or as ALEXAN~1.
std::string without_profile_names(std::string text) {
    for (const std::string_view profiles : {R"(:\users\)", ":/users/"}) {
        const auto lower = text::lower(text);
        // The search runs backwards, so that the offsets found in `lower` stay valid.
        for (auto at = lower.rfind(profiles); at != std::string::npos && at > 0;
             at = lower.rfind(profiles, at - 1)) {
            const auto start = at + profiles.size();
            const auto end = std::min(text.find_first_of("\\/;\n\"", start), text.size());
            if (end > start) text.replace(start, end - start, masked_user);
        }
    }
    return text;
}

std::string mask_text(std::string text, const PersonalNames& names) {
    for (const auto& home : names.homes) {
        auto placeholder = home.starts_with('/') ? masked_home : masked_profile;
        if (home.starts_with("/Users/")) placeholder = masked_mac_home;
        if (home.size() > 1) text = replace_word(text, home, placeholder);
    }
    for (const auto& user : names.users) {
        const bool is_personal =
            !user.empty() && !text::has_word(impersonal, user) && !text::parse<int>(user);
        if (is_personal) text = replace_word(text, user, masked_user);
    }
    for (const char* homes : {"/home/", "/Users/"})
        text = without_home_names(std::move(text), homes);
    return without_profile_names(std::move(text));
}

template <typename Value>
void mask(Value& value, const PersonalNames& names) {
    if constexpr (std::is_same_v<Value, std::string>) {
        value = mask_text(std::move(value), names);
    } else if constexpr (is_a<Value, std::optional>) {
        if (value) mask(*value, names);
    } else if constexpr (is_a<Value, std::vector>) {
        for (auto& item : value) mask(item, names);
    } else if constexpr (is_a<Value, std::map>) {
        for (auto& [key, item] : std::exchange(value, {})) {
            mask(item, names);
            value[mask_text(key, names)] = std::move(item);
        }
    } else if constexpr (std::is_class_v<Value>) {
        fields(value, [&names](const char*, auto& field) { mask(field, names); });
    }
}

}  // namespace

Facts masked(Facts facts, const PersonalNames& names) {
    mask(facts, names);
    facts.system.user = masked_user;
    return facts;
}

}  // namespace anycl::doctor
