#include "binary/macho_search.hpp"

#include <algorithm>

#include "binary/macos_folders.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

/// Returns what follows `token` and its slash, if `path` starts with it.
std::optional<std::string> after_token(const std::string& path, std::string_view token) {
    if (path == token) return "";
    if (!path.starts_with(token) || path[token.size()] != '/') return std::nullopt;
    return path.substr(token.size() + 1);
}

/// Returns the end of a framework's path, such as OpenCL.framework/Versions/A/OpenCL, or an empty
/// string for any other library.
std::string framework_part(const std::string& name) {
    const auto suffix = name.rfind(".framework/");
    if (suffix == std::string::npos) return {};
    const auto start = name.rfind('/', suffix) + 1;
    const bool is_its_library = name.ends_with('/' + name.substr(start, suffix - start));
    return is_its_library ? name.substr(start) : "";
}

bool is_restricted_program(const MachoSearch::Link& program, FileSystem& file_system) {
    constexpr std::uint32_t setuid_or_setgid = 06000;
    const auto& status = file_system.status(program.path);
    if (program.file->is_restricted || (status && (status->permissions & setuid_or_setgid) != 0)) {
        return true;
    }
    const auto root = file_system.below_root("");
    if (root.empty() ? !os::is_macos() : !os::is_within(program.folder, root)) return false;
    const auto folder = text::replace_all(program.folder.substr(root.size()), "\\", "/");
    return is_protected_macos_program(folder + '/');
}

}  // namespace

/// One search, after Loader::forEachPath in dyld's source.
class MachoSearch::Walk {
public:
    Walk(MachoSearch& search, const std::vector<const Link*>& chain)
        : search_(search), file_system_(search.file_system_), chain_(chain) {}

    Result run(const std::string& name, Request request) {
        const auto framework = framework_part(name);
        const bool is_framework = !framework.empty();
        const auto tail = is_framework ? framework : os::posix_paths.file_name(name);
        const std::string variable = is_framework ? "FRAMEWORK_PATH" : "LIBRARY_PATH";
        try_variable("DYLD_" + variable, tail,
                     is_framework ? FoundBy::dyld_framework_path : FoundBy::dyld_library_path);

        if (const auto rest = after_token(name, "@rpath")) {
            try_run_paths(*rest);
        } else if (request == Request::dlopen && !name.starts_with('/') && !name.starts_with('@')) {
            try_run_paths(name);
            try_path("/usr/lib/" + name, {.found_by = FoundBy::system_folder});
            try_path(name, {.found_by = FoundBy::working_folder});
        } else {
            try_own_path(name);
        }

        const bool has_fallbacks = request == Request::dependency || is_framework || tail == name;
        if (has_fallbacks &&
            !try_variable("DYLD_FALLBACK_" + variable, tail, FoundBy::fallback_path)) {
            try_default_fallbacks(tail, is_framework);
        }
        return std::move(result_);
    }

private:
    /// Returns whether the variable is set.
    bool try_variable(const std::string& variable, const std::string& tail, FoundBy found_by) {
        const auto folders = search_.variables_.find(variable);
        if (folders == search_.variables_.end()) return false;
        for (const auto& folder : folders->second) {
            search_.spend(folder.size() + tail.size());
            try_expanded(os::posix_paths.join(folder, tail), *chain_.back(),
                         {.found_by = found_by});
        }
        return true;
    }

    void try_run_paths(const std::string& tail) {
        bool has_any = false;
        for (const auto* link : chain_) {
            for (const auto& folder : link->file->run_paths) {
                has_any = true;
                search_.spend(folder.size() + tail.size());
                const auto path = os::posix_paths.join(folder, tail);
                try_expanded(path, *link, {"", FoundBy::run_path, link->path});
                if (is_out_of_sight(path)) result_.otherwise = FoundBy::not_checked;
            }
        }
        if (!has_any && search_.may_inherit_run_paths_) result_.otherwise = FoundBy::left_to_host;
    }

    void try_own_path(const std::string& name) {
        auto found_by = FoundBy::own_path;
        if (name.starts_with("@loader_path")) found_by = FoundBy::loader_path;
        if (name.starts_with("@executable_path")) found_by = FoundBy::executable_path;
        try_expanded(name, *chain_.front(), {.found_by = found_by});
        if (is_macos_system_path(name) && !is_absent_from_macos(name)) {
            // The file was linked with this very library, which is evidence enough that it exists.
            result_.copies.push_back({name, FoundBy::shared_cache});
        } else if (is_out_of_sight(name)) {
            result_.otherwise = FoundBy::not_checked;
        }
    }

    /// Only files from before the SDK of macOS 13 have these.
    void try_default_fallbacks(const std::string& tail, bool is_framework) {
        if (chain_.front()->file->macos_sdk >= 13U << 16) return;
        const Copy how{.found_by = FoundBy::fallback_path};
        if (!search_.is_restricted_) {
            try_path((is_framework ? "/Library/Frameworks/" : "/usr/local/lib/") + tail, how);
        }
        try_path((is_framework ? "/System/Library/Frameworks/" : "/usr/lib/") + tail, how);
    }

    /// Returns whether a Mac may well have a file at this path, though this machine does not.
    bool is_out_of_sight(const std::string& path) const {
        return path.starts_with("/System/Library/") ||
               (!os::is_macos() && !file_system_.has_root() && is_macos_owner_path(path));
    }

    void try_expanded(const std::string& path, const Link& owner, const Copy& how) {
        if (const auto rest = after_token(path, "@loader_path")) {
            try_file(os::join(owner.folder, *rest), how);
        } else if (const auto below_program = after_token(path, "@executable_path")) {
            if (search_.program_folder_.empty()) {
                result_.otherwise = FoundBy::left_to_host;
            } else {
                try_file(os::join(search_.program_folder_, *below_program), how);
            }
        } else if (!path.starts_with('@')) {
            try_path(path, how);
        }
    }

    void try_path(const std::string& path, const Copy& how) {
        if (search_.is_restricted_ && !path.starts_with('/')) return;
        try_file(search_.local(path), how);
        if (is_known_macos_library(path)) result_.copies.push_back({path, FoundBy::shared_cache});
    }

    void try_file(std::string path, Copy copy) {
        const auto folder = os::parent(path);
        if (text::contains(path, "/../") && file_system_.is_folder(folder)) {
            const auto [real, is_new] = search_.real_folders_.try_emplace(folder);
            if (is_new) real->second = file_system_.real_path(folder);
            path = os::join(real->second, os::file_name(path));
        }
        copy.path = path;
        // A Mac's disk ignores letter case as a rule, which a copy of its files here does not.
        if (!file_system_.status(path) && !os::is_macos()) {
            copy.path = file_system_.find_ignoring_case(os::parent(path), os::file_name(path));
        }
        if (!copy.path.empty() && file_system_.status(copy.path)) {
            result_.copies.push_back(std::move(copy));
        } else {
            result_.tried.push_back(std::move(path));
        }
    }

    MachoSearch& search_;
    FileSystem& file_system_;
    const std::vector<const Link*>& chain_;
    Result result_;
};

MachoSearch::MachoSearch(const Process& process, FileSystem& file_system, const Link& first)
    : process_(process), file_system_(file_system) {
    if (first.file->type == MachoFile::Type::program) {
        program_folder_ = first.folder;
        is_restricted_ = is_restricted_program(first, file_system);
    } else {
        // Most builds of Python have no run path to pass on.
        may_inherit_run_paths_ = !first.file->is_python_extension();
    }
    read_variables(first);
}

void MachoSearch::read_variables(const Link& first) {
    const auto add = [this](const std::string& name, std::string_view value) {
        auto& entries = variables_[name];
        for (auto& entry : text::split(value, ":")) entries.push_back(std::move(entry));
        check_limit(entries.size(), 1024, "folders in a search path");
    };
    for (const char* name : {"DYLD_INSERT_LIBRARIES", "DYLD_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH",
                             "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FALLBACK_FRAMEWORK_PATH"}) {
        if (!process_.environment.has(name)) continue;
        if (is_restricted_) {
            ignored_variables_.emplace_back(name);
        } else {
            add(name, process_.environment.get(name));
        }
    }
    if (program_folder_.empty()) return;
    for (const auto& entry : first.file->variables) {
        const auto name = entry.substr(0, entry.find('='));
        if (name.ends_with("_PATH") && name != entry) add(name, entry.substr(name.size() + 1));
    }
}

MachoSearch::Result MachoSearch::find(const std::string& name,
                                      const std::vector<const Link*>& chain, Request request) {
    return Walk(*this, chain).run(name, request);
}

std::vector<std::string> MachoSearch::inserted() const {
    const auto found = variables_.find("DYLD_INSERT_LIBRARIES");
    return found == variables_.end() ? std::vector<std::string>() : found->second;
}

void MachoSearch::spend(std::size_t path_size) {
    // Trying even a short path costs as much as this many bytes.
    constexpr std::size_t least_cost = 256;
    spent_ += std::max(path_size, least_cost);
    check_limit(spent_ >> 20, 128, "MiB of paths to try");
}

std::string MachoSearch::local(const std::string& path) const {
    if (path.starts_with('/')) return file_system_.below_root(path);
    const auto& folder = process_.working_folder;
    return os::absolute_path(folder.empty() ? path : os::join(folder, path));
}

}  // namespace anycl::binary
