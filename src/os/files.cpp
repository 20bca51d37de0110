// The portable part of files.hpp, built on each system's own part.
#include "os/files.hpp"

#include <algorithm>
#include <array>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

bool matches(std::string_view name, std::string_view pattern) {
    const auto star = pattern.find('*');
    return name.size() + 1 >= pattern.size() && name.starts_with(pattern.substr(0, star)) &&
           name.ends_with(pattern.substr(star + 1));
}

}  // namespace

std::string_view describe(FileKind kind) {
    constexpr std::array words{"a file", "a folder", "a FIFO", "a device", "a socket"};
    return words.at(static_cast<std::size_t>(kind));
}

bool exists(const std::string& path) { return status(path).has_value(); }

bool is_file(const std::string& path) {
    const auto facts = status(path);
    return facts && facts->kind == FileKind::regular;
}

bool is_folder(const std::string& path) {
    const auto facts = status(path);
    return facts && facts->kind == FileKind::folder;
}

bool is_same_file(const std::string& left, const std::string& right) {
    const auto a = status(left);
    const auto b = status(right);
    return a && b && a->id == b->id;
}

Outcome<std::string> read_file(const std::string& path, std::size_t limit) {
    const InputFile file(path);
    if (file.size() <= limit) {
        auto contents = file.read(0, limit + 1);
        if (contents.value.size() <= limit) return contents;
    }
    return {.error = text::concat("is larger than the limit of ", limit, " bytes")};
}

std::vector<std::string> find_matches(const std::string& folder, std::string_view pattern) {
    std::vector<std::string> paths{folder};
    for (const auto& part : text::split(pattern, native_paths.slashes())) {
        std::vector<std::string> deeper;
        for (const auto& path : paths) {
            if (!text::contains(part, "*")) {
                deeper.push_back(join(path, part));
                continue;
            }
            for (const auto& name : list_folder(path).value) {
                if (matches(folded(name), folded(part))) deeper.push_back(join(path, name));
            }
        }
        paths = std::move(deeper);
    }
    std::erase_if(paths, [](const auto& path) { return !exists(path); });
    std::ranges::sort(paths, [](const auto& a, const auto& b) { return text::natural_less(b, a); });
    return paths;
}

}  // namespace anycl::os
