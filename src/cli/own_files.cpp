#include "cli/own_files.hpp"

#include <algorithm>
#include <stdexcept>

#include "discovery/installation.hpp"
#include "discovery/settings.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

constexpr std::size_t largest_own_file = 64 << 20;

constinit std::vector<EmbeddedFile> embedded;

std::string installed_path(std::string_view name) {
    auto path = discovery::find_own_file(name);
    if (path.empty())
        throw std::runtime_error(text::concat(name, " is missing; install anycl again"));
    return path;
}

/// LD_PRELOAD, LD_LIBRARY_PATH and dyld's variables have no way to quote these characters.
bool suits_the_linker(const std::string& path) {
    if (os::is_macos()) return !text::contains(path, ":");
    return !os::is_linux() || path.find_first_of(" :;$") == std::string::npos;
}

std::vector<std::string> temporary_folders(const os::Environment& environment) {
    switch (os::this_system) {
        case os::System::gnu_linux:
            return {environment.get("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
        case os::System::windows: return {environment.get("TEMP")};
        case os::System::macos: return {environment.get("TMPDIR"), "/tmp"};
    }
    return {};
}

/// Whoever can replace a file in the folder chooses the code that the program runs.
bool make_private_folder(const std::string& path) {
    if (!os::is_absolute(path) || !os::make_own_folders(path)) return false;
    // On Windows, the folder inherits the access control list of the user's profile.
    if (!os::is_posix()) return true;

    constexpr std::uint32_t others_write = 0022;
    constexpr std::uint32_t sticky = 01000;
    const auto own = os::status(path);
    if (!own || os::link_target(path) || own->owner != os::user_id() ||
        (own->permissions & others_write) != 0)
        return false;
    // In a user namespace, the system's folders appear to have another owner than root.
    const auto system = os::status("/").value_or(os::FileStatus{}).owner;
    for (auto folder = os::real_path(path); folder != "/";) {
        folder = os::parent(folder);
        const auto facts = os::status(folder);
        if (!facts || (facts->owner != own->owner && facts->owner != 0 && facts->owner != system))
            return false;
        if ((facts->permissions & others_write) != 0 && (facts->permissions & sticky) == 0)
            return false;
    }
    return true;
}

std::vector<std::string> private_folders(const os::Environment& environment) {
    std::vector folders{discovery::Settings(environment).cache_folder};
    for (const auto& folder : temporary_folders(environment)) {
        if (os::is_folder(folder))
            folders.push_back(os::join(folder, text::concat("anycl-", os::user_id())));
    }
    return folders;
}

/// Every byte is compared each time, so a damaged or outdated file is replaced and never run.
bool unpack_embedded_files(const std::string& folder) {
    return make_private_folder(folder) && std::ranges::all_of(embedded, [&](const auto& file) {
               const auto path = os::join(folder, file.name);
               // No file is executable on a mount with noexec.
               const auto is_sound = [&] {
                   return os::read_file(path, file.bytes.size()).value == file.bytes &&
                          (!os::is_posix() || os::is_executable(path));
               };
               if (is_sound()) return true;
               if (os::link_target(path)) os::remove_file(path);
               // On Windows the write fails if another process has written and loaded the file
               // meanwhile.
               std::ignore = os::write_file(path, file.bytes, os::FileMode::executable);
               return is_sound();
           });
}

/// Makes the loader's files available in a folder below `base`. Returns that folder, or "" on
/// failure.
std::string provide_below(const std::string& base) {
    if (embedded.empty()) {
        const auto folder = os::parent(installed_path(discovery::loader_file));
        const auto link = os::join(base, "loader-" + text::checksum(folder));
        os::make_link(link, folder);
        return os::link_target(link) == folder ? link : "";
    }
    // Each build has its own folder, so that it never changes the files of a running program.
    std::string checksums;
    for (const auto& file : embedded) checksums += text::checksum(file.bytes);
    const auto folder = os::join(base, "loader-" + text::checksum(checksums));
    return unpack_embedded_files(folder) ? folder : "";
}

/// Returns the first folder that `provide` makes below a private one, or "" if it makes none.
template <typename Provide>
std::string provide_privately(const os::Environment& environment, Provide provide) {
    for (const auto& base : private_folders(environment)) {
        if (!make_private_folder(base)) continue;
        // A symbolic link in the path might be another user's to change.
        const auto real_base = os::real_path(base);
        if (!suits_the_linker(real_base)) continue;
        if (auto folder = provide(real_base); !folder.empty()) return folder;
    }
    return {};
}

/// Windows, macOS, and Linux before 3.17, load a library only from a file on a disk.
std::string embedded_loader_for_this_process() {
    static const auto path = [] {
        auto in_memory = os::make_memory_file(read_own_file(discovery::loader_file));
        if (!in_memory.empty()) return in_memory;
        const auto folder = provide_privately(os::current_environment(), provide_below);
        return folder.empty() ? folder : os::join(folder, discovery::loader_file);
    }();
    return path;
}

}  // namespace

void use_embedded_files(std::vector<EmbeddedFile> files) {
    embedded = std::move(files);
    discovery::become_standalone(embedded_loader_for_this_process);
}

std::string read_own_file(std::string_view name) {
    for (const auto& file : embedded) {
        if (file.name == name) return std::string(file.bytes);
    }
    const auto path = installed_path(name);
    auto file = os::read_file(path, largest_own_file);
    if (!file) throw std::runtime_error(text::concat(path, ' ', file.error));
    return std::move(file.value);
}

std::string loader_folder(const os::Environment& environment) {
    if (embedded.empty()) {
        if (os::is_linux()) installed_path(discovery::loader_alias_file);
        auto folder = os::parent(installed_path(discovery::loader_file));
        if (suits_the_linker(folder)) return folder;
    }
    if (auto folder = provide_privately(environment, provide_below); !folder.empty()) return folder;
    throw std::runtime_error(text::concat(
        "the loader needs a private folder, and none of these is usable: ",
        text::join(private_folders(environment), ", "),
        "; set ANYCL_CACHE_DIR to one that only you can write to",
        os::is_linux() ? ", on a mount without noexec, whose path has no space or colon" : ""));
}

std::string folder_with_link(std::string_view name, const std::string& file,
                             const os::Environment& environment) {
    return provide_privately(environment, [&](const std::string& base) -> std::string {
        const auto folder = os::join(base, "link-" + text::checksum(file));
        if (!make_private_folder(folder)) return {};
        const auto link = os::join(folder, name);
        os::make_link(link, file);
        return os::link_target(link) == file ? folder : "";
    });
}

bool is_file_of_anycl(const std::string& path) {
    // No other loader contains the names of anycl's variables.
    return text::contains(os::read_file(path, largest_own_file).value,
                          discovery::variable::probe_timeout);
}

std::string own_command() {
    const auto path = discovery::standalone_command();
    if (path.empty()) return "anycl";
    return os::is_posix() ? text::shell_quote(path) : text::cmd_quote(path);
}

}  // namespace anycl::cli
