// Infers from the files which program loads a DLL, and with which search order.
#include <algorithm>
#include <array>

#include "binary/pe_resolver.hpp"
#include "os/paths.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

/// The major, minor and patch numbers of a Python release.
using Release = std::array<int, 3>;

constexpr std::string_view conda_folders[] = {
    "", "Library/mingw-w64/bin", "Library/usr/bin", "Library/bin", "Scripts", "bin"};

/// Returns this machine's path. One such as C:\Tools lies below the root, and any other stays.
std::string local_path(const std::string& given, FileSystem& file_system) {
    const auto path = text::replace_all(text::trim(given), "\"", "");
    if (path.empty()) return {};
    if (file_system.has_root() && path.size() >= 2 && path[1] == ':') {
        return file_system.find_ignoring_case(file_system.below_root("/"), path.substr(2));
    }
    return os::absolute_path(path);
}

std::optional<std::string> python_dll_of(const PeFile& file) {
    for (const auto& dependency : file.dependencies) {
        if (auto name = text::lower(dependency.name); is_python_dll(name)) return name;
    }
    return std::nullopt;
}

/// The stable ABI's python3.dll names no release, and stands for a current one.
Release release_of(std::string_view dll) {
    const auto digits = dll.substr(6, dll.find_first_not_of("0123456789", 6) - 6);
    return {digits[0] - '0', text::parse<int>(digits.substr(1)).value_or(99), 0};
}

/// Returns the folder of the base Python, which a virtual environment's python.exe only starts.
std::string home_of_venv(const std::string& folder, FileSystem& file_system) {
    const auto file = os::read_file(file_system.find_ignoring_case(folder, "pyvenv.cfg"), 65'536);
    for (const auto& line : text::split(text::decode(file.value).text, "\r\n")) {
        const auto equals = line.find('=');
        if (equals != std::string::npos && text::trim(line.substr(0, equals)) == "home") {
            return local_path(line.substr(equals + 1), file_system);
        }
    }
    return {};
}

std::string python_above(const std::string& module, FileSystem& file_system) {
    for (auto folder = os::parent(module); folder != os::parent(folder);
         folder = os::parent(folder)) {
        const auto home = home_of_venv(folder, file_system);
        auto python = file_system.find_ignoring_case(home.empty() ? folder : home, "python.exe");
        if (!python.empty()) return python;
    }
    return {};
}

/// Reads Python's release from conda's record of the package, such as
/// conda-meta/python-3.8.12-h7840368_2_cpython.json.
std::optional<Release> conda_release(const std::string& prefix, FileSystem& file_system) {
    for (const auto& [name, spelling] :
         file_system.entries(file_system.find_ignoring_case(prefix, "conda-meta"))) {
        const auto parts = text::split(name, "-.");
        if (parts.size() < 4 || parts[0] != "python" || !text::parse<int>(parts[1])) continue;
        const auto number = [&](int i) { return text::parse<int>(parts[i]).value_or(0); };
        return Release{number(1), number(2), number(3)};
    }
    return std::nullopt;
}

/// conda patched its early 3.8 and 3.9 builds back to the search of 3.7.
bool conda_uses_search_flags(const Release& release) {
    return release >= Release{3, 9, 9} ||
           (release >= Release{3, 8, 13} && release < Release{3, 9, 0});
}

void apply_conda(PeProcess& process, const Release& release, FileSystem& file_system) {
    std::vector<std::string> folders;
    for (const auto folder : conda_folders) {
        folders.push_back(file_system.find_ignoring_case(os::parent(process.host), folder));
    }
    process.nearby_folders = folders;
    // PATH is taken to be as after `conda activate`.
    if (process.path.empty()) process.path = folders;
    process.mode_reason =
        text::concat("conda's Python ", release[0], '.', release[1], '.', release[2]);
    if (conda_uses_search_flags(release)) {
        process.mode = LoadMode::search_flags;
        process.dll_folders.insert(process.dll_folders.end(), folders.begin(), folders.end());
        return;
    }
    process.mode = LoadMode::altered;
    constexpr std::string_view variable = "CONDA_DLL_SEARCH_MODIFICATION_ENABLE";
    const auto value = process.environment.get(variable);
    if (value.empty() || value == "0") return;
    process.set_dll_folders.assign(folders.begin() + 1, folders.end());
    process.mode_reason += text::concat(" with ", variable);
}

void apply_python(PeProcess& process, const std::string& dll, FileSystem& file_system) {
    // The interpreter loads the stable ABI's DLL by its path, before any extension.
    const auto stable = process.host.empty() ? ""
                                             : file_system.find_ignoring_case(
                                                   os::parent(process.host), "python3.dll");
    if (!stable.empty()) process.loaded.push_back(stable);
    const auto conda =
        process.host.empty() ? std::nullopt : conda_release(os::parent(process.host), file_system);
    if (conda) {
        apply_conda(process, *conda, file_system);
        return;
    }
    const bool is_modern = release_of(dll) >= Release{3, 8, 0};
    process.mode = is_modern ? LoadMode::search_flags : LoadMode::altered;
    process.mode_reason = is_modern ? "Python 3.8 or later" : "Python before 3.8";
}

/// delvewheel puts a wheel's DLLs in a folder NAME.libs beside the package, whose __init__.py then
/// makes them win, whatever the Python.
void add_wheel_folders(PeProcess& process, const std::string& module, FileSystem& file_system) {
    for (auto package = os::parent(module); package != os::parent(package);
         package = os::parent(package)) {
        const auto source =
            os::read_file(file_system.find_ignoring_case(package, "__init__.py"), 1 << 20);
        if (!text::contains(source.value, "delvewheel")) continue;
        const auto site = os::parent(package);
        for (const auto& [name, spelling] : file_system.entries(site)) {
            if (!name.ends_with(".libs") || !text::contains(source.value, '\'' + spelling + '\''))
                continue;
            process.dll_folders.push_back(os::join(site, spelling));
            process.set_dll_folders.push_back(os::join(site, spelling));
        }
    }
}

void choose_mode(PeProcess& process, const std::string& path, FileSystem& file_system,
                 PeFileCache& file_cache) {
    const PeFile& file = file_cache.get(path, Detail::symbols).value;
    const auto own_python = python_dll_of(file);
    const bool is_extension =
        !file.is_program && (own_python || text::lower(path).ends_with(".pyd"));
    if (is_extension && process.host.empty()) process.host = python_above(path, file_system);

    if (is_extension) {
        const auto host_python = python_dll_of(file_cache.get(process.host, Detail::symbols).value);
        apply_python(process, host_python.value_or(own_python.value_or("python3.dll")),
                     file_system);
        add_wheel_folders(process, path, file_system);
    } else if (process.host.empty() && !file.is_program) {
        process.mode = LoadMode::altered;
        process.mode_reason = "a DLL without a host";
    } else if (process.live && !process.live->searches_safely) {
        process.mode = LoadMode::unsafe;
        process.mode_reason = "SafeDllSearchMode is 0";
    } else {
        process.mode = LoadMode::standard;
        process.mode_reason = "Windows' default";
    }
}

}  // namespace

bool is_python_dll(std::string_view name) {
    return (name.starts_with("python2") || name.starts_with("python3")) && name.ends_with(".dll");
}

PeProcess complete_pe_process(const std::string& path, const Process& given,
                              FileSystem& file_system, PeFileCache& file_cache) {
    PeProcess process{given};
    if (!file_system.has_root()) process.live = os::dll_rules();
    if (process.live) {
        if (process.path.empty())
            process.path = os::windows_paths.split_list(given.environment.get("PATH"));
        if (process.working_folder.empty()) process.working_folder = ".";
    }
    for (auto* list : {&process.path, &process.dll_folders}) {
        for (auto& folder : *list) folder = local_path(folder, file_system);
    }
    if (text::lower(os::file_name(process.host)) == "python.exe") {
        const auto home = home_of_venv(os::parent(os::parent(process.host)), file_system);
        const auto python = file_system.find_ignoring_case(home, "python.exe");
        if (!python.empty()) process.host = python;
    }
    process.working_folder = local_path(process.working_folder, file_system);
    choose_mode(process, path, file_system, file_cache);
    if (given.mode) {
        process.mode = given.mode;
        process.mode_reason = "as asked";
    }
    return process;
}

}  // namespace anycl::binary
