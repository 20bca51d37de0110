#include "binary/file_system.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {

FileSystem::FileSystem(const std::string& root)
    : root_(root.empty() ? root : os::absolute_path(root)) {
    while (root_.ends_with('/') || (os::is_windows() && root_.ends_with('\\'))) root_.pop_back();
}

std::string FileSystem::below_root(std::string_view path) const {
    return root_ + text::replace_all(path, "/", os::is_windows() ? "\\" : "/");
}

std::string FileSystem::real_path(const std::string& path) const {
    // Windows' own links hold a drive, and never mean a path below the root.
    if (os::is_windows() || !os::is_within(path, root_)) return os::real_path(path);
    constexpr int most_links = 40;  // as in Linux
    auto rest = text::split(path.substr(root_.size()), "/");
    std::ranges::reverse(rest);
    std::string reached = root_;
    for (int links = 0; !rest.empty();) {
        const auto part = std::move(rest.back());
        rest.pop_back();
        if (part == ".." && reached != root_) reached = os::parent(reached);
        if (part == ".." || part == ".") continue;
        const auto target = os::link_target(os::join(reached, part));
        if (!target) {
            reached = os::join(reached, part);
            continue;
        }
        if (++links > most_links) return {};
        if (os::is_absolute(*target)) reached = root_;
        const auto parts = text::split(*target, "/");
        rest.insert(rest.end(), parts.rbegin(), parts.rend());
    }
    return reached;
}

void FileSystem::count_lookup() { check_limit(++lookups_, 200'000, "paths to look at"); }

const std::optional<os::FileStatus>& FileSystem::status(const std::string& path) {
    const auto [entry, is_new] = statuses_.try_emplace(path);
    if (is_new) {
        count_lookup();
        entry->second = os::status(has_root() ? real_path(path) : path);
    }
    return entry->second;
}

bool FileSystem::is_folder(const std::string& path) {
    const auto& facts = status(path);
    return facts && facts->kind == os::FileKind::folder;
}

bool FileSystem::is_same_file(const std::string& left, const std::string& right) {
    const auto& first = status(left);
    const auto& second = status(right);
    return first && second && first->id == second->id;
}

const std::map<std::string, std::string>& FileSystem::entries(const std::string& folder) {
    const auto [entry, is_new] = folders_.try_emplace(folder);
    if (is_new) {
        count_lookup();
        for (const auto& name : os::list_folder(real_path(folder)).value) {
            entry->second.emplace(text::lower(name), name);
        }
    }
    return entry->second;
}

std::string FileSystem::find_ignoring_case(std::string folder, std::string_view relative) {
    for (const auto& part : text::split(relative, "/\\")) {
        if (folder.empty() || part == ".") continue;
        const auto& names = entries(folder);
        const auto found = names.find(text::lower(part));
        if (found == names.end() && part != "..") return {};
        folder = os::join(folder, found == names.end() ? part : found->second);
    }
    return folder;
}

void FileSystem::add_shadowed(Module& module, Copy copy) {
    const auto is_known = [&](const Copy& known) { return is_same_file(known.path, copy.path); };
    if (is_known(module.file)) return;
    const auto known = std::ranges::find_if(module.shadowed, is_known);
    if (known == module.shadowed.end()) {
        module.shadowed.push_back(std::move(copy));
    } else if (known->found_by == FoundBy::unsearched) {
        *known = std::move(copy);
    }
}

Problem problem_of_absent(const Graph& graph, std::size_t module, std::size_t needed_by,
                          Problem::Effect effect) {
    const auto& file = graph.modules[module].file;
    const auto& shadowed = graph.modules[module].shadowed;
    const auto sound = std::ranges::find(shadowed, std::string(), &Copy::defect);
    return {.kind = file.path.empty() ? Problem::Kind::missing_library
                                      : Problem::Kind::unusable_library,
            .effect = effect,
            .needed_by = needed_by,
            .library = module,
            .would_do = sound == shadowed.end() ? "" : sound->path};
}

std::size_t add_module(Graph& graph, Module module) {
    check_limit(graph.modules.size() + 1, 4096, "libraries in one process");
    graph.modules.push_back(std::move(module));
    return graph.modules.size() - 1;
}

}  // namespace anycl::binary
