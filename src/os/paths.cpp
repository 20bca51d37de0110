#include "os/paths.hpp"

#include "text/strings.hpp"

namespace anycl::os {
namespace {

std::string_view without_final_slashes(std::string_view path) {
    while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    return path;
}

}  // namespace

bool is_absolute(std::string_view path) { return path.starts_with('/'); }

bool is_bare_name(std::string_view path) { return !text::contains(path, "/"); }

std::string join(std::string_view folder, std::string_view name) {
    if (folder.empty() || is_absolute(name)) return std::string(name);
    return text::concat(folder, folder.ends_with('/') ? "" : "/", name);
}

std::string parent(std::string_view path) {
    path = without_final_slashes(path);
    const auto slash = path.rfind('/');
    if (slash == std::string_view::npos) return ".";
    return std::string(without_final_slashes(path.substr(0, slash + 1)));
}

std::string file_name(std::string_view path) {
    path = without_final_slashes(path);
    return std::string(path.substr(path.rfind('/') + 1));
}

bool is_within(std::string_view path, std::string_view folder) {
    return !folder.empty() && join(path, "").starts_with(join(folder, ""));
}

}  // namespace anycl::os
