#include "discovery/locator.hpp"

#include <algorithm>

#include "discovery/sources.hpp"
#include "discovery/windows_files.hpp"
#include "os/files.hpp"
#include "os/library_file.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using State = os::LibraryFile::State;

/// Our own loader is this large only under a sanitizer.
constexpr std::size_t largest_loader = 64 << 20;

/// Returns the first existing path. Like the dynamic linker, it skips copies for another
/// architecture, but returns the first of them if there are no others, for the error message.
std::string first_usable(std::vector<std::string> paths) {
    std::erase_if(paths, [](const auto& path) { return !os::exists(path); });
    if (paths.empty()) return {};
    const auto native = std::ranges::find_if(
        paths, [](const auto& path) { return os::inspect_library(path).state != State::foreign; });
    return os::absolute_path(native == paths.end() ? paths.front() : *native);
}

/// Looks for `name` in the manifest's folder. If the manifest is a link, its author may have meant
/// either the link's folder or the target's.
std::string beside(const std::string& manifest, const std::string& name) {
    if (manifest.empty()) return {};
    return first_usable({os::join(os::parent(manifest), name),
                         os::join(os::parent(os::real_path(manifest)), name)});
}

/// NVIDIA's library works only if its version is the kernel module's. That version may lie beside
/// the one that the symbolic link points to.
void add_copies_matching_module(std::vector<std::string>& paths, const Host& host) {
    const auto release = nvidia_module_version(host);
    if (release.empty()) return;
    for (const auto& path : std::vector(paths)) {
        auto copy = os::join(os::parent(os::real_path(path)), "libnvidia-opencl.so." + release);
        if (os::is_file(copy) && !os::is_same_file(copy, path)) paths.push_back(std::move(copy));
    }
}

}  // namespace

std::string nvidia_version_in(std::string_view text) {
    for (const auto& word : text::split(text::replace_all(text, ".so.", " "), " \t\n")) {
        if (word.find_first_not_of("0123456789.") == std::string::npos && word.find('.') == 3)
            return word;
    }
    return {};
}

std::string nvidia_module_version(const Host& host) {
    for (const char* file : {"/sys/module/nvidia/version", "/proc/driver/nvidia/version"}) {
        auto version = nvidia_version_in(os::read_file(host.root + file, 4096).value);
        if (!version.empty()) return version;
    }
    return {};
}

Locator::Locator(const Host& host) : host_(host), finder_(host.library_search) {}

std::vector<std::string> Locator::as_named(const std::string& name) const {
    if (os::is_windows(host_.system)) return dlls_named(name, host_);
    if (os::is_bare_name(name)) return finder_.find(name);
    if (!host_.trusts_working_folder() && !os::is_absolute(name)) return {};
    std::vector<std::string> paths{name};
    if (const auto plain = text::replace_all(name, "${LIB}", "$LIB");
        text::contains(plain, "$LIB")) {
        for (const auto& lib : library_folder_names()) {
            paths.push_back(text::replace_all(plain, "$LIB", lib));
        }
    }
    return paths;
}

std::vector<std::string> Locator::copies_of(const KnownDriver& driver) const {
    if (os::is_windows(host_.system))
        return installed_dlls(std::string(driver.library), host_.windows);
    auto paths = finder_.find(std::string(driver.library));
    const auto others = find_in_vendor_folders(driver, host_);
    paths.insert(paths.end(), others.begin(), others.end());
    if (!paths.empty() && driver.library == "libnvidia-opencl.so.1")
        add_copies_matching_module(paths, host_);
    return paths;
}

Locator::Location Locator::locate(const std::string& name, const std::string& manifest,
                                  const std::string& library_folder) const {
    if (os::is_macos(host_.system) && is_apple_framework(name))
        return {text::concat(host_.root, apple_framework)};
    const bool bare = os::is_bare_name(name);
    if (bare && !library_folder.empty()) {
        if (auto path = first_usable({os::join(library_folder, name)}); !path.empty())
            return {path};
    }
    if (!bare && !os::is_absolute(name)) {
        const auto path = beside(manifest, name);
        const bool needs_no_repair = host_.trusts_working_folder() && os::is_same_file(path, name);
        if (!path.empty() && !needs_no_repair) {
            return {path, text::concat("names ", name, " relative to its own folder")};
        }
    }
    if (auto path = first_usable(as_named(name)); !path.empty()) return {path};

    const auto file = os::file_name(name);
    std::vector<std::string> guesses{beside(manifest, file)};
    if (!library_folder.empty()) guesses.push_back(os::join(library_folder, file));
    const KnownDriver* driver = identify(file);
    std::vector<std::string> copies;
    if (driver) {
        copies = copies_of(*driver);
    } else if (os::is_windows(host_.system)) {
        // Each update moves a driver to a new folder of the DriverStore, whoever made it.
        copies = installed_dlls(file, host_.windows);
    }
    guesses.insert(guesses.end(), copies.begin(), copies.end());
    std::erase_if(guesses, [](const auto& path) { return !os::is_file(path); });
    const auto path = first_usable(guesses);
    if (path.empty()) return {};
    return {path, text::concat(why_not_found(name), ", while the library is at ", path)};
}

std::string Locator::why_not_found(const std::string& name) const {
    const auto start = text::concat("names ", name, ", which ");
    if (os::is_bare_name(name)) {
        if (os::is_posix(host_.system)) return start + "is not on the library path";
        return start + (host_.windows.is_elevated ? "is not in the system folder"
                                                  : "is neither in the system folder nor on PATH");
    }
    const bool is_usable = os::is_absolute(name) || host_.trusts_working_folder();
    if (!is_usable) return start + std::string(relative_path_refusal);
    // A file in a folder without search permission looks absent too.
    const auto error = os::InputFile(name).error();
    return start + (text::contains(error, "Permission denied") ? error : "does not exist");
}

bool is_declared_loader(const std::string& path) {
    return !os::mentions_symbol(path, "clIcdGetPlatformIDsKHR") &&
           text::contains(os::InputFile(path).read(0, largest_loader).value, loader_info_function);
}

void check_library(Candidate& candidate) {
    if (is_apple_framework(candidate.library)) return;
    const auto file = os::inspect_library(candidate.library);
    const auto problem = text::concat(candidate.library, ' ', file.problem);
    switch (file.state) {
        case State::unreadable: candidate.drop(Fate::missing_library, problem); return;
        case State::invalid: candidate.drop(Fate::invalid_library, problem); return;
        case State::foreign: candidate.drop(Fate::foreign_library, problem); return;
        case State::loadable: break;
    }
    // The probe tells a loader by its behaviour, but that starts every driver, the broken ones too.
    // Today's loaders are spared it. Their name alone proves nothing, as drivers bear it too.
    const bool has_loaders_name =
        text::contains(file.soname, "libOpenCL") || text::lower(file.soname) == "opencl.dll";
    if (has_loaders_name && is_declared_loader(candidate.library)) {
        candidate.drop(Fate::is_loader, candidate.library + " is an OpenCL loader, not a driver");
    }
}

}  // namespace anycl::discovery
