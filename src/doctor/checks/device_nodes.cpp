// Reports device nodes that are missing, or that this user cannot open.
#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// Returns the device nodes that a driver opens to reach the GPU.
Strings nodes_for(const Facts& facts, const Gpu& device) {
    if (facts.system.is_wsl) return {"/dev/dxg"};
    if (device.vendor == vendor::nvidia) {
        // A container may be given any /dev/nvidiaN, and the facts do not show which card that is.
        const auto own = std::ranges::find_if(facts.hardware.nodes, [](const DeviceNode& node) {
            return node.path.starts_with("/dev/nvidia") && text::parse<int>(node.path.substr(11));
        });
        if (!has_module(facts.hardware, "nvidia") && device.driver != "nvidia") return {};
        return {"/dev/nvidiactl", own == facts.hardware.nodes.end() ? "/dev/nvidia0" : own->path,
                "/dev/nvidia-uvm"};
    }
    Strings nodes;
    const BoardGpu* board = board_gpu(device);
    if (!device.render_node.empty()) {
        nodes.push_back(device.render_node);
    } else if (board && !board->node.empty() && board->vendor != vendor::unknown) {
        nodes.push_back('/' + text::replace_all(std::string(board->node), "*", "0"));
    }
    // Only ROCm needs /dev/kfd; Mesa does not.
    if (device.driver == "amdgpu" &&
        (facts.hardware.has_kfd || has_driver_of(facts, vendor::amd))) {
        if (has_driver_of(facts, vendor::amd) || !facts.system.container.empty())
            nodes.emplace_back("/dev/kfd");
    }
    return nodes;
}

/// The driver runs the setuid nvidia-modprobe itself, so missing nodes mean that the program is
/// absent, blocked or failing.
std::string make_nvidia_nodes(const CheckContext& context) {
    const auto& system = context.facts.system;
    const auto& deployment = context.deployment;
    const std::string helper = "nvidia-modprobe -c 0 -u";
    if (!context.facts.hardware.has_nvidia_modprobe && !system.is_root)
        return "install nvidia-modprobe, which makes the nodes for any user";
    if (!system.service.empty() && system.has_no_new_privs) {
        return deployment.edit_service(
            fmt::format("PrivateDevices=no and ExecStartPre=+/usr/bin/{}", helper));
    }
    if (system.has_no_new_privs) {
        return context.fixes.with_advice(deployment.as_root(helper),
                                         "after each boot, as NoNewPrivileges keeps the driver "
                                         "from doing that; in a service, with ExecStartPre=+");
    }
    if (system.is_of_process) {
        return context.fixes.with_advice(
            deployment.as_root(helper),
            "then run the doctor again: the process may start that setuid helper by itself, but "
            "the doctor's tests cannot; a service also needs PrivateDevices=no");
    }
    return context.fixes.with_advice(deployment.as_root(helper), "that lasts until the next boot");
}

std::string fix_for_missing_nodes(const CheckContext& context, const Strings& missing) {
    const auto& deployment = context.deployment;
    const auto& node = missing.front();
    if (deployment.is_container()) return deployment.pass_nodes(missing);
    if (node == "/dev/dxg") {
        return context.fixes.with_advice("wsl.exe --update",
                                         "WSL 2 and a current Windows GPU driver are needed");
    }
    if (node == "/dev/kfd" && !context.facts.hardware.has_kfd) {
        return "boot a kernel built with CONFIG_HSA_AMD; `dmesg | grep kfd` says why this one has "
               "no KFD";
    }
    if (node.starts_with("/dev/nvidia")) return make_nvidia_nodes(context);
    auto make = deployment.as_root("udevadm trigger --action=add");
    if (!context.facts.system.service.empty()) {
        return context.fixes.with_advice(deployment.edit_service("PrivateDevices=no"),
                                         "if the machine itself lacks them: " + make);
    }
    return make;
}

/// In a user namespace, a node that the host owns appears as nobody's, and root has no rights over
/// it.
bool mode_allows(const System& system, const DeviceNode& node) {
    const bool is_owner = node.owner != "nobody" && node.owner != "65534" &&
                          (system.is_root || node.owner == system.user);
    const bool is_member = std::ranges::count(system.groups, node.group) > 0;
    return (node.mode & 06) == 06 || (is_member && (node.mode & 060) == 060) ||
           (is_owner && (system.is_root || (node.mode & 0600) == 0600));
}

Finding forbidden_node(const CheckContext& context, const DeviceNode& node) {
    const auto& system = context.facts.system;
    Finding finding{Id::device_permission,
                    Severity::error,
                    fmt::format("{} cannot open {}", system.user, node.path),
                    {fmt::format("{}: {}; owner {}, group {}, mode {:04o}", node.path, node.refusal,
                                 node.owner, node.group, node.mode),
                     "this process's groups: " + text::join(system.groups, ", ")},
                    context.deployment.grant_node(node)};
    if (mode_allows(system, node)) {
        const auto& label = system.security_label;
        finding.evidence.push_back(
            "the node's mode allows access, so a security policy or device cgroup denies it" +
            (label.empty() ? "" : "; this process's label is " + label));
        finding.fix = context.deployment.allow_node(node);
    }
    return finding;
}

Finding failing_node(const CheckContext& context, const DeviceNode& node) {
    const auto& fixes = context.fixes;
    Finding finding{Id::kernel_module,
                    Severity::error,
                    fmt::format("the kernel driver behind {} fails to open it", node.path),
                    {fmt::format("{}: {}", node.path, node.refusal)},
                    fixes.with_advice(context.deployment.on_host({"dmesg --level=err,warn"}),
                                      "that may say why; then reload the module, or reboot")};
    if (node.is_stale()) finding.summary = "there is no kernel driver behind " + node.path;
    if (node.path == "/dev/nvidia-uvm") finding.fix = reload_nvidia_uvm(context);
    if (node.refusal.ends_with("busy")) {
        finding.fix = fixes.with_advice(
            context.deployment.on_host({"fuser -v " + text::shell_quote(node.path)}),
            "that lists the programs that hold it");
    }
    // A kernel module gets a new device number each time that it is loaded.
    if (node.is_stale() && context.deployment.is_container())
        finding.fix = fixes.with_advice(finding.fix, "then pass the node to the container anew");
    return finding;
}

/// NVIDIA's driver creates its nodes on first use: directly as root, and otherwise through the
/// setuid nvidia-modprobe.
void check_root_only_nodes(CheckContext& context) {
    const auto& [system, hardware] = std::tie(context.facts.system, context.facts.hardware);
    if (!system.is_root || hardware.has_nvidia_modprobe || context.deployment.is_container())
        return;
    for (const DeviceNode& node : hardware.nodes) {
        if (!node.is_new || !node.path.starts_with("/dev/nvidia") ||
            !has_module(hardware, "nvidia"))
            continue;
        context.add({Id::device_node_missing,
                     Severity::warning,
                     "after each boot, only root can start the NVIDIA GPU",
                     {node.path + " was absent until the driver ran as root"},
                     "install nvidia-modprobe, which makes the nodes for any user"});
    }
}

}  // namespace

Finding node_finding(const CheckContext& context, const DeviceNode& node) {
    return node.is_forbidden() ? forbidden_node(context, node) : failing_node(context, node);
}

Obstacle node_obstacle(const CheckContext& context, const Gpu& device) {
    Strings missing;
    for (const auto& path : nodes_for(context.facts, device)) {
        const DeviceNode* node = context.facts.hardware.find_node(path);
        if (node && !node->refusal.empty()) return node_finding(context, *node);
        if (!node) missing.push_back(path);
    }
    if (missing.empty()) return std::nullopt;
    const auto& container = context.facts.system.container;
    Finding finding{Id::device_node_missing,
                    Severity::error,
                    fmt::format("the {} is present, but {} {} missing", kind_of(device),
                                text::join(missing, " and "), missing.size() > 1 ? "are" : "is"),
                    {},
                    fix_for_missing_nodes(context, missing)};
    if (!container.empty())
        finding.evidence.push_back(fmt::format("this is a {} container", container));
    return finding;
}

// Without sysfs, or with a kernel driver that the doctor does not know, a node has no known card.
void check_stray_nodes(CheckContext& context) {
    check_root_only_nodes(context);
    const auto& facts = context.facts;
    const bool has_gpu =
        std::ranges::any_of(context.report.devices, [](const DeviceResult& device) {
            return device.works && device.listing.type != discovery::DeviceType::cpu;
        });
    const bool has_idle_driver = std::ranges::any_of(facts.drivers, [](const Driver& driver) {
        return driver.alone.probed && devices_of(driver.alone.listing).empty();
    });
    if (has_gpu || !has_idle_driver || !context.blocked_vendors.empty()) return;
    const bool has_nvidia =
        std::ranges::count(compute_hardware(facts.hardware), vendor::nvidia, &Gpu::vendor) > 0;
    for (const DeviceNode& node : facts.hardware.nodes) {
        const bool is_of_no_gpu =
            node.is_stale() || (node.path.starts_with("/dev/nvidia") && !has_nvidia) ||
            std::ranges::count(facts.hardware.pci, node.path, &Gpu::render_node) > 0;
        if (node.refusal.empty() || is_of_no_gpu) continue;
        context.add(node_finding(context, node));
        context.blocked_vendors.insert(vendor::unknown);
        std::erase_if(context.gpus_without_finding, [](const Gpu& device) {
            return device.vendor != vendor::nvidia && device.render_node.empty();
        });
    }
}

}  // namespace anycl::doctor
