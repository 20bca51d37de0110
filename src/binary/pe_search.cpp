#include "binary/pe_search.hpp"

#include <algorithm>

#include "binary/windows_dlls.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

enum SearchFlag : std::uint16_t {
    search_dll_folder = 0x100,
    search_program_folder = 0x200,
    search_added_folders = 0x400,
    search_system_folder = 0x800,
    search_default_folders = 0x1000,
};

void append(std::vector<Copy>& folders, const std::vector<std::string>& paths, FoundBy found_by) {
    for (const auto& path : paths) folders.push_back({path, found_by});
}

/// Returns the prefix of the architecture's folders in WinSxS.
std::string_view assembly_architecture(const PeFile& file) {
    if (file.machine == "aarch64") return "arm64_";
    return file.bits == 64 ? "amd64_" : "x86_";
}

/// The root is the drive, or the Windows folder itself.
os::WindowsFolders folders_below_root(FileSystem& file_system) {
    auto windows = file_system.find_ignoring_case(file_system.below_root("/"), "Windows");
    if (windows.empty()) windows = file_system.below_root("");
    return {windows, file_system.find_ignoring_case(windows, "System32"),
            file_system.find_ignoring_case(windows, "SysWOW64")};
}

}  // namespace

PeSearch::PeSearch(const PeProcess& process, FileSystem& file_system, PeFileCache& file_cache,
                   const std::string& program, const std::string& opened)
    : process_(process),
      file_system_(file_system),
      program_(file_cache.get(program, Detail::symbols).value),
      program_path_(program),
      opened_folder_(os::parent(opened)) {
    if (!file_system.has_root() && !process.live) return;
    const auto folders = process.live ? process.live->folders : folders_below_root(file_system);
    windows_ = folders.windows;
    system_16_bit_ = file_system.find_ignoring_case(windows_, "System");
    system_ =
        program_.bits == 32 && !folders.wow_system.empty() ? folders.wow_system : folders.system;
    has_whole_windows_ = !file_system.find_ignoring_case(system_, "ntdll.dll").empty();

    const auto schema = file_system.find_ignoring_case(folders.system, "apisetschema.dll");
    try {
        api_sets_ = ApiSets::parse(file_cache.get(schema, Detail::symbols).value.api_sets);
    } catch (const BadFile& fault) {
        throw BadFile(text::concat("needs ", schema, ", which ", fault.what()));
    }
}

std::optional<std::string> PeSearch::api_set_host(const std::string& name,
                                                  const std::string& importer) const {
    if (!ApiSets::is_set_name(name)) return std::nullopt;
    if (!api_sets_.empty()) return api_sets_.host(name, text::lower(os::file_name(importer)));
    return name.substr(3).starts_with("-ms-") ? std::optional<std::string>("") : std::nullopt;
}

bool PeSearch::is_in_windows(const std::string& path) const { return os::is_within(path, system_); }

bool PeSearch::is_known(const std::string& name) const {
    // The registry's list leaves out what its DLLs import.
    return is_known_dll(name) ||
           (process_.live && std::ranges::count(process_.live->known_dlls, name, text::lower) > 0);
}

PeSearch::Folders PeSearch::folders_for(LoadMode mode) const {
    using enum LoadMode;
    const Copy program{os::parent(program_path_), FoundBy::program_folder};
    const Copy working{process_.working_folder, FoundBy::working_folder};
    const Copy system{system_, FoundBy::system_folder};
    Folders folders;
    if (mode == packaged) append(folders, process_.dll_folders, FoundBy::dll_folder);
    if (mode == altered || mode == search_flags) {
        folders.push_back({opened_folder_, FoundBy::library_folder});
    }
    if (mode != altered) folders.push_back(program);
    if (mode == altered) append(folders, process_.set_dll_folders, FoundBy::dll_folder);
    if (mode == dll_directory || mode == search_flags) {
        append(folders, process_.dll_folders, FoundBy::dll_folder);
    }
    if (mode == unsafe) folders.push_back(working);
    folders.push_back(system);
    if (mode == search_flags || mode == packaged) return folders;

    append(folders, {system_16_bit_, windows_}, FoundBy::windows_folder);
    if (mode == standard || mode == altered) folders.push_back(working);
    append(folders, process_.path, FoundBy::path);
    return folders;
}

PeSearch::Folders PeSearch::folders_for_flags(const Request& request) const {
    const auto has = [&](int flag) {
        return (request.flags & (flag | search_default_folders)) != 0;
    };
    Folders folders;
    if (request.flags & search_dll_folder) {
        folders.push_back({os::parent(request.importer), FoundBy::library_folder});
    }
    if (has(search_program_folder)) {
        folders.push_back({os::parent(program_path_), FoundBy::program_folder});
    }
    if (has(search_added_folders)) append(folders, process_.dll_folders, FoundBy::dll_folder);
    if (has(search_system_folder)) folders.push_back({system_, FoundBy::system_folder});
    return folders;
}

PeSearch::Folders PeSearch::redirections(const Request& request) {
    Folders folders;
    const auto home = os::parent(program_path_);
    const auto local =
        file_system_.find_ignoring_case(home, os::file_name(program_path_) + ".local");
    if (!local.empty() && !program_.has_manifest) {
        folders.push_back({file_system_.is_folder(local) ? local : home, FoundBy::redirection});
    }
    const auto store = file_system_.find_ignoring_case(windows_, "WinSxS");
    const auto& shared = file_system_.entries(store);
    for (const auto& assembly : request.assemblies) {
        // Publishers' policies lead to the newest version, which sorts last.
        const auto start =
            text::concat(assembly_architecture(program_), text::lower(assembly), '_');
        for (auto entry = shared.lower_bound(start + '\x7F'); entry != shared.lower_bound(start);) {
            folders.push_back({os::join(store, (--entry)->second), FoundBy::side_by_side});
        }
        for (const auto& owner : {os::parent(request.importer), home}) {
            folders.push_back(
                {file_system_.find_ignoring_case(owner, assembly), FoundBy::side_by_side});
        }
    }
    return folders;
}

PeSearch::Folders PeSearch::unsearched_folders(const Request& request) const {
    Folders folders;
    append(folders,
           {os::parent(request.importer), opened_folder_, os::parent(program_path_),
            process_.working_folder},
           FoundBy::unsearched);
    for (const auto* list : {&process_.dll_folders, &process_.nearby_folders, &process_.path}) {
        append(folders, *list, FoundBy::unsearched);
    }
    return folders;
}

std::vector<Copy> PeSearch::candidates(const std::string& name, const Request& request) {
    std::vector<Copy> copies;
    const auto look_in = [&](const Folders& folders) {
        for (const auto& folder : folders) {
            const auto path = file_system_.find_ignoring_case(folder.path, name);
            const bool is_system =
                folder.found_by == FoundBy::system_folder || folder.found_by == FoundBy::known_dll;
            if (!path.empty() && !file_system_.is_folder(path)) {
                copies.push_back({path, folder.found_by});
            } else if (is_system && !has_whole_windows_ && is_part_of_windows(name)) {
                copies.push_back({"", FoundBy::assumed});
            }
        }
    };
    // What a known DLL imports is known too.
    const bool importer_is_known =
        is_in_windows(request.importer) && is_known(text::lower(os::file_name(request.importer)));
    if (is_known(name) || importer_is_known) look_in({{system_, FoundBy::known_dll}});
    look_in(redirections(request));
    look_in(request.flags != 0 ? folders_for_flags(request) : folders_for(request.mode));
    look_in(unsearched_folders(request));
    return copies;
}

}  // namespace anycl::binary
