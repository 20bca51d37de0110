#include "os/paths.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::os {
namespace {

constexpr std::string_view long_prefix = R"(\\?\)";
constexpr std::string_view long_share_prefix = R"(\\?\unc\)";

bool has_drive(std::string_view path) {
    return path.size() >= 2 && path[1] == ':' && (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z';
}

bool is_long_share(std::string_view path) {
    return text::lower(path.substr(0, long_share_prefix.size())) == long_share_prefix;
}

}  // namespace

bool PathRules::is_slash(std::string_view path, std::size_t at) const {
    return at < path.size() && slashes().find(path[at]) != std::string_view::npos;
}

std::size_t PathRules::root_length(std::string_view path) const {
    if (is_windows(system_) && has_drive(path)) return is_slash(path, 2) ? 3 : 2;
    if (!is_slash(path, 0)) return 0;
    if (is_posix(system_) || !is_slash(path, 1)) return 1;
    // Two parts follow: a server and its share, or "?" and a drive.
    std::size_t end = is_long_share(path) ? long_share_prefix.size() : 2;
    for (int part = 0; part < 2; ++part)
        end = std::min(path.find_first_of(slashes(), end), path.size() - 1) + 1;
    return end;
}

std::size_t PathRules::name_start(std::string_view path) const {
    return std::max(path.find_last_of(slashes()) + 1, root_length(path));
}

std::string_view PathRules::without_final_slashes(std::string_view path) const {
    return path.substr(0, std::max(path.find_last_not_of(slashes()) + 1, root_length(path)));
}

bool PathRules::is_absolute(std::string_view path) const {
    return root_length(path) > (is_windows(system_) ? 2U : 0U);
}

bool PathRules::is_bare_name(std::string_view path) const { return name_start(path) == 0; }

std::string PathRules::join(std::string_view folder, std::string_view name) const {
    if (folder.empty() || root_length(name) > 0) return std::string(name);
    const auto slash = slashes().substr(0, 1);
    const bool is_closed = is_slash(folder, folder.size() - 1) ||
                           (is_windows(system_) && folder.size() == 2 && has_drive(folder));
    return text::concat(folder, is_closed ? "" : slash, text::replace_all(name, "/", slash));
}

std::string PathRules::parent(std::string_view path) const {
    path = without_final_slashes(path);
    if (is_bare_name(path)) return ".";
    return std::string(without_final_slashes(path.substr(0, name_start(path))));
}

std::string PathRules::file_name(std::string_view path) const {
    path = without_final_slashes(path);
    return std::string(path.substr(name_start(path)));
}

bool PathRules::is_within(std::string_view path, std::string_view folder) const {
    return !folder.empty() && join(folded(path), "").starts_with(join(folded(folder), ""));
}

std::string PathRules::folded(std::string_view path) const {
    if (is_posix(system_)) return std::string(path);
    return text::lower(text::replace_all(without_long_prefix(path), "/", "\\"));
}

std::vector<std::string> PathRules::split_list(std::string_view list) const {
    if (is_posix(system_)) return text::split(list, list_separator());
    auto entries = text::split(text::replace_all(list, "\"", ""), list_separator());
    for (auto& entry : entries) entry = std::string(text::trim(entry));
    std::erase(entries, "");
    return entries;
}

std::string without_long_prefix(std::string_view path) {
    if (is_long_share(path)) return text::concat(R"(\\)", path.substr(long_share_prefix.size()));
    const bool is_long =
        path.starts_with(long_prefix) && has_drive(path.substr(long_prefix.size()));
    return std::string(path.substr(is_long ? long_prefix.size() : 0));
}

}  // namespace anycl::os
