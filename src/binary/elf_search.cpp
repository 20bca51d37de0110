#include "binary/elf_search.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::size_t largest_cache = 64 << 20;
constexpr std::size_t most_folders = 1024;

bool changes_identity(const std::optional<os::FileStatus>& program) {
    constexpr std::uint32_t setuid = 04000;
    constexpr std::uint32_t setgid = 02000;
    if (!program) return false;
    return (program->permissions & setgid) != 0 ||
           ((program->permissions & setuid) != 0 && program->owner != os::user_id());
}

/// Replaces ${NAME}, and $NAME unless it starts a longer word.
std::string substitute(std::string_view path, std::string_view name, std::string_view value) {
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const auto braced = text::concat("${", name, '}');
    std::string result;
    for (auto at = path.find('$'); at != std::string_view::npos; at = path.find('$')) {
        result += path.substr(0, at);
        path.remove_prefix(at);
        const auto word = path.starts_with(braced)
                              ? path.substr(0, braced.size())
                              : path.substr(0, path.find_first_not_of(letters, 1));
        result += word == braced || word.substr(1) == name ? value : word;
        path.remove_prefix(word.size());
    }
    return result.append(path);
}

}  // namespace

ElfSearch::ElfSearch(const Process& process, FileSystem& file_system, const Requester& first)
    : process_(process),
      file_system_(file_system),
      platform_(ElfPlatform::of(*first.file, file_system)),
      is_secure_(first.file->is_program && changes_identity(file_system.status(first.path))) {
    if (!is_secure_) {
        const auto list = text::replace_all(process.environment.get("LD_LIBRARY_PATH"), ";", ":");
        add_list(library_path_, list, first.origin, FoundBy::library_path, "");
    }
    for (const auto& folder : platform_.system_folders) {
        add_folder(system_folders_, {folder, FoundBy::system_folder});
    }
    const auto cache = os::read_file(file_system.real_path(platform_.cache_file), largest_cache);
    for (const auto& entry : os::parse_library_cache(cache.value))
        cache_.emplace(entry.name, entry);
}

std::string ElfSearch::expand(std::string path, const std::string& origin) const {
    if (os::posix_paths.is_absolute(path)) path = file_system_.below_root(path);
    path = substitute(substitute(path, "LIB", platform_.lib), "PLATFORM", platform_.name);
    path = substitute(path, "ORIGIN", origin);
    return os::absolute_path(os::join(process_.working_folder, path));
}

void ElfSearch::add_folder(std::vector<Copy>& folders, const Copy& folder) {
    const auto is_same = [&](const Copy& known) {
        return file_system_.is_same_file(known.path, folder.path);
    };
    if (!file_system_.is_folder(folder.path) || std::ranges::any_of(folders, is_same)) return;
    for (const auto& subfolder : platform_.subfolders) {
        const auto path = subfolder.empty() ? folder.path : os::join(folder.path, subfolder);
        if (file_system_.is_folder(path))
            folders.push_back({path, folder.found_by, folder.named_by});
    }
}

void ElfSearch::add_list(std::vector<Copy>& folders, std::string_view list,
                         const std::string& origin, FoundBy found_by, const std::string& named_by) {
    if (list.empty()) return;
    check_limit(std::ranges::count(list, ':') + 1, most_folders, "folders in a search path");
    // An empty entry stands for the working folder.
    for (std::size_t start = 0; start <= list.size();) {
        const auto end = std::min(list.find(':', start), list.size());
        const std::string entry(list.substr(start, end - start));
        add_folder(folders, {expand(entry, origin), found_by, named_by});
        start = end + 1;
    }
}

ElfSearch::Plan ElfSearch::plan_for(std::span<const Requester> ancestry) {
    const auto& [file, path, origin] = ancestry.front();
    Plan plan{.origin = origin, .uses_system_folders = !file->skips_system_folders};
    if (!file->runpath) {
        for (const auto& ancestor : ancestry) {
            add_list(plan.folders, ancestor.file->rpath, ancestor.origin, FoundBy::rpath,
                     ancestor.path);
        }
    }
    plan.folders.insert(plan.folders.end(), library_path_.begin(), library_path_.end());
    add_list(plan.folders, file->runpath.value_or(""), origin, FoundBy::runpath, path);
    return plan;
}

std::vector<std::string> ElfSearch::cached_paths(const std::string& name, const Plan& plan) const {
    const auto [first, last] = cache_.equal_range(name);
    std::vector<std::string> paths;
    for (const auto& subfolder : platform_.subfolders) {
        for (auto entry = first; entry != last; ++entry) {
            const auto path = file_system_.below_root(entry->second.path);
            const bool is_tuned = entry->second.capabilities != 0;
            const bool fits =
                is_tuned ? os::folded(os::parent(path)).ends_with(os::folded('/' + subfolder))
                         : subfolder.empty();
            const auto holds = [&](const auto& folder) { return os::is_within(path, folder); };
            const bool is_barred =
                !plan.uses_system_folders && std::ranges::any_of(platform_.system_folders, holds);
            if (fits && !is_barred) paths.push_back(path);
        }
    }
    return paths;
}

std::vector<Copy> ElfSearch::candidates(const std::string& name, const Plan& plan) {
    std::vector<Copy> copies;
    const auto consider = [&](const std::string& path, FoundBy found_by,
                              const std::string& named_by) {
        if (file_system_.status(path)) copies.push_back({path, found_by, named_by});
    };
    const auto look_in = [&](const std::vector<Copy>& folders) {
        for (const auto& folder : folders) {
            consider(os::join(folder.path, name), folder.found_by, folder.named_by);
        }
    };
    if (!os::is_bare_name(name)) {
        consider(expand(name, plan.origin), FoundBy::own_path, "");
        return copies;
    }
    look_in(plan.folders);
    for (const auto& path : cached_paths(name, plan)) consider(path, FoundBy::cache, "");
    if (plan.uses_system_folders) look_in(system_folders_);
    return copies;
}

std::vector<std::string> ElfSearch::preloads() const {
    const auto file = os::read_file(
        file_system_.real_path(file_system_.below_root("/etc/ld.so.preload")), 65'536);
    auto list = is_secure_ ? "" : process_.environment.get("LD_PRELOAD");
    for (const auto& line : text::split(file.value, "\n")) {
        list += ' ' + line.substr(0, line.find('#'));
    }
    return text::split(list, ": \t");
}

}  // namespace anycl::binary
