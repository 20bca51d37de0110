#include "doctor/linux_deployment.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "discovery/settings.hpp"
#include "doctor/shell_advice.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using text::shell_quote;

/// The groups that distributions and vendors give to GPU nodes. Joining any other group would grant
/// unrelated rights.
constexpr std::string_view gpu_groups = "render video graphics gpu kfd vglusers";

bool is_built_from_image(const System& system) {
    return text::has_word("docker podman kubernetes apptainer", system.container);
}

/// Formats each variable with `form(name, value)`, and joins the results with spaces.
std::string assignments(const Variables& variables, const auto& form) {
    Strings words;
    for (const auto& [name, value] : variables) words.push_back(form(name, value));
    return text::join(words, " ");
}

std::string for_shell(const std::string& name, const std::string& value) {
    return shell_quote(name) + '=' + shell_quote(value);
}

std::string for_systemd(const std::string& name, const std::string& value) {
    auto word = text::replace_all(name + '=' + value, "%", "%%");
    if (word.find_first_of(" \t\"'\\") == std::string::npos) return word;
    return '"' + text::replace_all(text::replace_all(word, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace

std::string LinuxDeployment::as_root(const std::string& command) const {
    return system_.is_root ? command : "sudo " + command;
}

std::string LinuxDeployment::on_host(const Strings& commands) const {
    if (is_container()) return commented(text::join(commands, " && "), "on the host, as root");
    auto steps = commands;
    for (auto& step : steps) step = as_root(step);
    return text::join(steps, " && ");
}

std::string LinuxDeployment::change_system(const std::string& command) const {
    if (command.empty() || command.starts_with("conda ") || command.starts_with("pip "))
        return command;
    if (is_sandbox()) return update_sandbox();
    return is_built_from_image(system_) ? commented(command, "in the image, so that it lasts")
                                        : command;
}

std::string LinuxDeployment::set(const Variables& variables) const {
    return with_persistence_advice("export " + assignments(variables, for_shell), variables);
}

std::string LinuxDeployment::unset(const std::string& variable) const {
    if (!system_.service.empty()) return edit_service("UnsetEnvironment=" + variable);
    return commented("unset " + shell_quote(variable),
                     "to make it last, remove the line that sets it");
}

std::string LinuxDeployment::prepend(const std::string& variable, const std::string& entry) const {
    const auto command =
        fmt::format("export {0}={1}\"${{{0}:+:${0}}}\"", variable, shell_quote(entry));
    // The facts do not hold PATH, so the advice cannot spell out its full new value.
    if (variable == "PATH") {
        return system_.service.empty()
                   ? commented(command, "to make it last, add it where PATH is set")
                   : edit_service(entry + " to the PATH of Environment=");
    }
    const auto rest = system_.variable(variable);
    return with_persistence_advice(command,
                                   {{variable, rest.empty() ? entry : entry + ':' + rest}});
}

std::string LinuxDeployment::set_to_fresh_folder(const std::string& variable) const {
    if (!system_.service.empty()) {
        return edit_service(
            fmt::format("CacheDirectory=opencl and Environment={}=%C/opencl", variable));
    }
    return commented(
        fmt::format("export {}=\"$(TMPDIR=/var/tmp mktemp -d)\"", shell_quote(variable)),
        is_built_from_image(system_)
            ? "to make it last, mount a folder that can be written where the driver looks"
            : "to make it last, make the usual folder one that this user can write");
}

std::string LinuxDeployment::use_only(const Strings& libraries) const {
    // A folder is the only value of OCL_ICD_VENDORS that every loader accepts. Its name is a
    // checksum of its contents, so running the fix again changes nothing.
    const auto folder = fmt::format("{}/OpenCL/vendors-{}", settings_folder(),
                                    text::checksum(text::join(libraries, "\n")));
    const auto as_owner = [&](const std::string& command) {
        return folder.starts_with("/etc/") ? as_root(command) : command;
    };
    Strings steps{as_owner("mkdir -p " + shell_quote(folder))};
    for (const auto& library : libraries) {
        const auto manifest = fmt::format("{}/{}.icd", folder, steps.size());
        steps.push_back(fmt::format("printf '%s\\n' {} | {}", shell_quote(library),
                                    as_owner("tee " + shell_quote(manifest))));
    }
    steps.push_back(set({{discovery::variable::vendors, folder}}));
    return text::join(steps, " && ");
}

std::string LinuxDeployment::pass_nvidia() const {
    const auto& kind = system_.container;
    constexpr std::string_view capabilities = "NVIDIA_DRIVER_CAPABILITIES=compute,utility";
    if (is_sandbox()) return update_sandbox();
    if (kind == "apptainer") return "start the container with --nv";
    if (kind == "podman") return "start the container with --device nvidia.com/gpu=all";
    if (kind == "docker")
        return fmt::format("start the container with --gpus all -e {}", capabilities);
    if (kind == "kubernetes")
        return fmt::format("give the pod a limit of nvidia.com/gpu, and set {}", capabilities);
    const auto by_hand =
        "give the container the host's /dev/nvidia* nodes, and NVIDIA's libraries of the host's "
        "release";
    return kind == "lxc" ? commented(by_hand,
                                     "under LXD or Incus, a gpu device and "
                                     "nvidia.runtime=true do both")
                         : by_hand;
}

std::string LinuxDeployment::pass_nodes(const Strings& paths) const {
    const auto& kind = system_.container;
    const auto each_as = [&paths](std::string_view option) {
        Strings words;
        for (const auto& path : paths) words.push_back(text::concat(option, shell_quote(path)));
        return text::join(words, " ");
    };
    if (kind == "flatpak")
        return commented("flatpak override --user --device=all " + app(), "on the host");
    if (kind == "snap")
        return commented(fmt::format("snap connect {}:opengl", app()), "on the host");
    if (paths.front().starts_with("/dev/nvidia")) return pass_nvidia();
    if (kind == "apptainer") return "start the container without --contain, or with --rocm";
    if (kind == "kubernetes") return "give the pod this GPU through its vendor's device plugin";
    if (kind == "systemd-nspawn")
        return fmt::format("start the container with {}, and DeviceAllow= for each",
                           each_as("--bind="));
    if (kind != "lxc") {
        return "start the container with " + each_as("--device ") +
               (system_.is_wsl ? " --volume /usr/lib/wsl:/usr/lib/wsl" : "");
    }
    return commented(fmt::format("on the host, add {} to the container's devices", each_as("")),
                     "with `lxc config device add NAME LABEL unix-char path=NODE`, Proxmox's "
                     "dev0:, or lxc.mount.entry and "
                     "lxc.cgroup2.devices.allow");
}

std::string LinuxDeployment::grant_node(const DeviceNode& node) const {
    const bool group_may = (node.mode & 060) == 060 && node.group != "root";
    const bool is_gpus_group = text::has_word(gpu_groups, node.group);
    const auto& kind = system_.container;
    if (group_may && is_gpus_group && kind == "docker" && !system_.is_of_process)
        return commented(join_group(node), "or " + pass_group(node));
    if (group_may && is_gpus_group && (kind.empty() || kind == "lxc")) return join_group(node);
    // A container looks the host's group number up in its own /etc/group, where it may mean
    // anything.
    if (group_may && is_container()) return pass_group(node);
    const auto user = shell_quote(system_.user);
    return commented(
        is_container()
            ? on_host({"chmod a+rw " + shell_quote(node.path)})
            : as_root(fmt::format("setfacl -m u:{}:rw {}", user, shell_quote(node.path))),
        R"(until the next boot; a udev rule that sets GROUP="render", MODE="0660" lasts)");
}

std::string LinuxDeployment::allow_node(const DeviceNode& node) const {
    if (is_container()) return pass_nodes({node.path});
    if (!system_.service.empty() && system_.security_label.empty())
        return edit_service(fmt::format("DeviceAllow={} rw", node.path));
    return commented(as_root("ausearch -m avc -ts recent"),
                     "then allow the device in that policy, or in the service's DeviceAllow=");
}

std::string LinuxDeployment::edit_service(const std::string& setting) const {
    constexpr std::string_view of_user = "--user ";
    const auto& unit = system_.service;
    const auto command = unit.starts_with(of_user)
                             ? "systemctl --user edit " + shell_quote(unit.substr(of_user.size()))
                             : "sudo systemctl edit " + shell_quote(unit);
    return commented(command, fmt::format("add {} under [Service], and restart it", setting));
}

std::string LinuxDeployment::settings_folder() const {
    const auto home = system_.variable("HOME");
    // A Flatpak's home may be recreated at each start, except for this folder.
    if (system_.container == "flatpak")
        return fmt::format("{}/.var/app/{}/config", home, system_.app);
    if (is_sandbox() || system_.container == "apptainer") return home + "/.config";
    const bool is_for_a_login = !system_.is_of_process && home.starts_with('/') && home != "/";
    return is_for_a_login && !is_built_from_image(system_) ? home + "/.config" : "/etc";
}

std::string LinuxDeployment::update_sandbox() const {
    if (system_.container == "flatpak") {
        return commented("flatpak update",
                         "on the host: a Flatpak has only the drivers of its runtime, whose GL "
                         "extensions hold NVIDIA's and Mesa's; what those lack, only the app's "
                         "packagers can add");
    }
    return commented("snap refresh " + app(),
                     "on the host: a confined snap has only the drivers that it brings, so a build "
                     "of the program that is not a snap may be needed");
}

std::string LinuxDeployment::with_persistence_advice(const std::string& command,
                                                     const Variables& variables) const {
    if (!system_.service.empty())
        return edit_service("Environment=" + assignments(variables, for_systemd));
    const auto each_as = [&variables](const std::string& option) {
        return assignments(variables, [&option](const auto& name, const auto& value) {
            return option + for_shell(name, value);
        });
    };
    // LD_ variables affect every program that inherits them, and a desktop may not start with them.
    const bool is_linkers = variables.begin()->first.starts_with("LD_");
    std::string way = "put that in ~/.profile, or in a service's Environment=";
    if (system_.container == "flatpak") {
        way = fmt::format("on the host, flatpak override --user {} {}", each_as("--env="), app());
    } else if (system_.container == "kubernetes") {
        way = "add it to the pod's env";
    } else if (is_built_from_image(system_)) {
        way = "start the container with " + each_as("--env ");
    } else if (is_linkers && !system_.variable("CONDA_PREFIX").empty()) {
        way = "conda env config vars set " + each_as("");
    } else if (is_linkers || system_.is_of_process) {
        way = "put that in the script that starts the program, or in a service's Environment=";
    }
    return commented(command, "to make it last: " + way);
}

std::string LinuxDeployment::pass_group(const DeviceNode& node) const {
    const auto& kind = system_.container;
    const auto group = node.group_id == 0 ? shell_quote(node.group) : std::to_string(node.group_id);
    if (kind == "docker") return "start the container with --group-add " + group;
    if (kind == "podman") return "start the container with --group-add keep-groups";
    if (kind == "kubernetes")
        return fmt::format("add {} to the pod's securityContext.supplementalGroups", group);
    if (is_sandbox() || kind == "apptainer") {
        return commented(on_host({"usermod -aG render " + shell_quote(system_.user)}),
                         "then log in again; some systems call the group video");
    }
    return commented(
        fmt::format(
            "on the host, give {} the number of the container's group render, and join that",
            shell_quote(node.path)),
        "with gid= on the device in LXD, Incus and Proxmox, or with lxc.idmap");
}

std::string LinuxDeployment::join_group(const DeviceNode& node) const {
    const auto setting = "SupplementaryGroups=" + node.group;
    if (!system_.service.empty() && !system_.service.starts_with("--user"))
        return edit_service(setting);
    const auto group = shell_quote(node.group);
    const auto for_services = "a service needs " + setting;
    if (std::ranges::count(system_.configured_groups, node.group) == 0) {
        return commented(
            as_root(fmt::format("usermod -aG {} {}", group, shell_quote(system_.user))),
            "then log in again; " + for_services);
    }
    if (system_.is_of_process) {
        return commented(fmt::format("restart the process so that it keeps the group {}", group),
                         "from a new login; " + for_services);
    }
    return commented(
        "newgrp " + group,
        "or log in again, as this session is older than the membership; " + for_services);
}

std::string LinuxDeployment::app() const {
    return system_.app.empty() ? "APP" : shell_quote(system_.app);
}

}  // namespace anycl::doctor
