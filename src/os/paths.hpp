// Paths are UTF-8 strings. These functions never touch the disk.
// std::filesystem would bring the locale machinery into the loader, and into every program's start.
#pragma once

#include <string>
#include <string_view>

namespace anycl::os {

/// Separates the entries of PATH and its like.
inline constexpr std::string_view list_separator = ":";

bool is_absolute(std::string_view path);
/// Whether `path` names no folder, so that the linker would search for it.
bool is_bare_name(std::string_view path);
std::string join(std::string_view folder, std::string_view name);
std::string parent(std::string_view path);
std::string file_name(std::string_view path);
/// Whether `path` is `folder` or lies below it.
bool is_within(std::string_view path, std::string_view folder);

}  // namespace anycl::os
