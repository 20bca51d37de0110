#include "doctor/posix_fix_builder.hpp"

#include <fmt/core.h>

#include "discovery/known_drivers.hpp"
#include "discovery/settings.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

std::string without_extension(const std::string& path) { return path.substr(0, path.rfind('.')); }

}  // namespace

std::string PosixFixBuilder::quote(std::string_view text) const { return text::shell_quote(text); }

std::string PosixFixBuilder::disable_manifests(const Strings& paths) const {
    Strings steps;
    for (const auto& path : paths) steps.push_back(rename_manifest(path));
    return change_files(paths.front(), steps);
}

std::string PosixFixBuilder::add_manifest(const Candidate& driver,
                                          std::string_view usual_folder) const {
    const auto own_folders = system_.entries_of(discovery::variable::vendor_path);
    const auto folder = own_folders.empty() ? std::string(usual_folder) : own_folders.front();
    const auto* known = discovery::identify(driver.name);
    const auto usual = os::posix_paths.join(folder, known ? known->manifest : "driver.icd");
    return change_files(
        folder, {on_file(folder, "mkdir -p " + quote(folder)),
                 write_manifest(free_name(without_extension(usual), ".icd"), driver.library)});
}

std::string PosixFixBuilder::rewrite_entry(const Candidate& driver) const {
    const auto& path = driver.source;
    const auto proper = path.ends_with(".icd") ? path : free_name(without_extension(path), ".icd");
    return change_files(path, {rename_manifest(path), write_manifest(proper, driver.library)});
}

std::string PosixFixBuilder::rename_manifest(const std::string& path) const {
    return on_file(path,
                   fmt::format("mv -n {} {}", quote(path), quote(free_name(path, ".disabled"))));
}

/// `path` was unused when the facts were gathered. The fix appends, so it destroys nothing if that
/// has changed.
std::string PosixFixBuilder::write_manifest(const std::string& path,
                                            const std::string& library) const {
    return fmt::format("printf '%s\\n' {} | {}", quote(library),
                       on_file(path, "tee -a " + quote(path)));
}

std::string PosixFixBuilder::change_files(const std::string& path, const Strings& steps) const {
    const auto command = text::join(steps, " && ");
    return is_systems(path) ? change_system(command) : command;
}

std::string PosixFixBuilder::on_file(const std::string& path, const std::string& command) const {
    return is_systems(path) ? as_root(command) : command;
}

}  // namespace anycl::doctor
