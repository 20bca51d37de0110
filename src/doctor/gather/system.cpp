#include <algorithm>
#include <array>

#include "discovery/installation.hpp"
#include "discovery/local_rank.hpp"
#include "discovery/settings.hpp"
#include "discovery/sources.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/macos_packages.hpp"
#include "os/accounts.hpp"
#include "os/impersonation.hpp"
#include "os/memory_limit.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// A classic snap confines nothing, and the shells in its terminal inherit its variables.
bool is_in_confined_snap(const System& system, const discovery::Host& host) {
    const auto folder = host.environment.get("SNAP");
    if (folder.empty()) return false;
    if (const auto manifest = read_line(folder + "/meta/snap.yaml"); !manifest.empty())
        return !text::contains(manifest, "confinement: classic");
    const auto& label = system.security_label;
    return (label.starts_with("snap.") && label.ends_with("(enforce)")) ||
           std::ranges::count(system.distributions, "ubuntu-core") > 0;
}

std::string find_container(const System& system, const discovery::Host& host) {
    const auto marked = [&host](const char* path) { return os::exists(host.root + path); };
    if (marked("/.flatpak-info")) return "flatpak";
    if (is_in_confined_snap(system, host)) return "snap";
    if (marked("/.singularity.d")) return "apptainer";
    if (host.environment.has("KUBERNETES_SERVICE_HOST")) return "kubernetes";
    if (marked("/run/.containerenv")) return "podman";
    if (marked("/.dockerenv")) return "docker";
    if (marked("/dev/.lxc") || marked("/dev/lxd") || marked("/dev/incus")) return "lxc";
    // The container manager sets $container for PID 1, and systemd copies it to
    // /run/systemd/container.
    const os::Environment of_init(text::split(read_line(host.root + "/proc/1/environ"), {"\0", 1}));
    for (const auto& name : {read_line(host.root + "/run/systemd/container"),
                             of_init.get("container"), host.environment.get("container")}) {
        if (name.starts_with("lxc")) return "lxc";
        if (text::has_word("docker podman systemd-nspawn", name)) return name;
    }
    return {};
}

std::string find_app(const System& system, const discovery::Host& host) {
    if (system.container == "snap") return host.environment.get("SNAP_NAME");
    if (system.container != "flatpak") return {};
    const os::Environment info(text::split(read_line(host.root + "/.flatpak-info"), "\n"));
    return info.has("name") ? info.get("name") : host.environment.get("FLATPAK_ID");
}

void read_os_release(System& system, const std::string& root) {
    auto release = read_line(root + "/etc/os-release");
    if (release.empty()) release = read_line(root + "/usr/lib/os-release");
    std::erase_if(release, [](char letter) { return letter == '"' || letter == '\''; });
    const os::Environment values(text::split(release, "\r\n"));
    system.distributions = text::split(values.get("ID") + ' ' + values.get("ID_LIKE"), " ");
    system.description = values.get("PRETTY_NAME");
    system.release = values.get("VERSION_ID");
    for (const char* key : {"UBUNTU_CODENAME", "DEBIAN_CODENAME", "VERSION_CODENAME"}) {
        if (system.codename.empty()) system.codename = values.get(key);
    }
}

System describe_linux(const discovery::Host& host) {
    const auto identity = os::Identity::current();
    System system{.kernel = read_line(host.root + "/proc/sys/kernel/osrelease"),
                  .is_root = identity.user == 0,
                  .user = os::user_name(identity.user),
                  .groups = {os::group_name(identity.group)},
                  .configured_groups = os::configured_groups(identity.user)};
    read_os_release(system, host.root);
    system.is_wsl = text::contains_ignoring_case(system.kernel, "microsoft") ||
                    os::exists(host.root + "/dev/dxg");
    for (const auto group : identity.other_groups) {
        if (group != identity.group) system.groups.push_back(os::group_name(group));
    }
    auto label = read_line(host.root + "/proc/self/attr/current");
    std::erase(label, '\0');
    if (os::is_confining(label)) system.security_label = label;
    system.has_no_new_privs = host.root.empty() && os::has_no_new_privs();
    system.container = find_container(system, host);
    system.app = find_app(system, host);
    system.limits = os::tight_limits();
    const auto cgroups = read_line(host.root + "/proc/self/cgroup");
    if (const auto limit = os::cgroup_memory_limit(cgroups, host.root + "/sys/fs/cgroup"))
        system.cgroup_memory_limit = limit->total;
    system.has_system_loader =
        !os::LibraryFinder(host.library_search).find(std::string(discovery::loader_file)).empty();
    return system;
}

System describe_system(const discovery::Host& host) {
    switch (host.system) {
        case os::System::gnu_linux: return describe_linux(host);
        case os::System::windows: return describe_windows(host);
        case os::System::macos: return describe_macos(host, os::macos_setup(), os::is_translated());
    }
    return {};
}

}  // namespace

bool affects_opencl(std::string_view name) {
    constexpr std::array prefixes{"ANYCL_",   "OCL_ICD_", "OPENCL_", "POCL_",
                                  "RUSTICL_", "ROC_",     "DYLD_"};
    constexpr std::string_view names =
        "CUDA_VISIBLE_DEVICES NVIDIA_VISIBLE_DEVICES NVIDIA_DRIVER_CAPABILITIES "
        "ROCR_VISIBLE_DEVICES "
        "HIP_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK CUDA_CACHE_PATH LD_LIBRARY_PATH "
        "LD_PRELOAD CONDA_PREFIX VIRTUAL_ENV HOME TMPDIR XDG_CACHE_HOME SDKROOT DEVELOPER_DIR "
        "HOMEBREW_PREFIX";
    const bool is_secret =
        std::ranges::any_of(std::array{"TOKEN", "SECRET", "PASSWORD", "KEY"},
                            [name](auto word) { return text::contains(name, word); });
    return text::has_word(names, name) ||
           std::ranges::count(discovery::local_rank_variables, name) > 0 ||
           (!is_secret && std::ranges::any_of(
                              prefixes, [name](auto prefix) { return name.starts_with(prefix); }));
}

std::string service_of(int process) {
    const auto cgroups = read_line(text::concat("/proc/", process, "/cgroup"));
    if (cgroups == read_line("/proc/self/cgroup")) return {};
    for (const auto& line : text::split(cgroups, "\n")) {
        const auto unit = os::file_name(line);
        // Desktops start programs and terminals as services too, and logins may stay in sshd's
        // unit.
        const bool is_of_a_session =
            unit.starts_with("app-") || unit.starts_with("ssh") || text::contains(unit, "terminal");
        if (unit.ends_with(".service") && !is_of_a_session)
            return (text::contains(line, "/user@") ? "--user " : "") + unit;
    }
    return {};
}

Strings gather_vendor_files(const System& system, const std::vector<Driver>& drivers) {
    auto folders = system.entries_of(discovery::variable::vendor_path);
    if (os::is_linux(system.kind)) folders.emplace_back(discovery::system_vendors_folder);
    if (os::is_macos(system.kind)) folders.push_back(MacosPackages(system).vendors_folder());
    for (const Driver& driver : drivers) {
        const auto& source = driver.candidate.source;
        if (os::is_absolute(source) && std::ranges::count(folders, os::parent(source)) == 0)
            folders.push_back(os::parent(source));
    }
    Strings files;
    for (const auto& folder : folders) {
        for (const auto& name : os::list_folder(folder).value) {
            if (text::contains_ignoring_case(name, ".icd")) files.push_back(os::join(folder, name));
        }
    }
    return files;
}

System gather_system(const discovery::Host& host) {
    auto system = describe_system(host);
    system.standalone_command = discovery::standalone_command();
    for (auto [name, value] : host.environment.variables()) {
        // Windows ignores the letter case of a variable's name.
        const auto usual_name = os::is_windows(host.system) ? text::upper(name) : name;
        if (affects_opencl(usual_name)) system.variables[usual_name] = std::move(value);
    }
    return system;
}

}  // namespace anycl::doctor
