// What keeps any driver from reaching a GPU. They are looked for from the power supply upwards.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Obstacle = std::optional<Finding>;

bool has_module(const Hardware& hardware, std::string_view name) {
    return std::ranges::count(hardware.modules, name) > 0;
}

const Node* find_node(const Hardware& hardware, const std::string& path) {
    const auto found = std::ranges::find(hardware.nodes, path, &Node::path);
    return found == hardware.nodes.end() ? nullptr : &*found;
}

bool has_driver_of(const Facts& facts, std::uint32_t maker) {
    return std::ranges::any_of(facts.drivers, [maker](const Driver& driver) {
        return !driver.candidate.library.empty() && vendor_of(driver.candidate) == maker;
    });
}

Obstacle power(const Case& patient, const PciDevice& device) {
    const auto& state = patient.facts.hardware.bbswitch;
    if (device.vendor != vendor::nvidia || !state.ends_with("OFF")) return std::nullopt;
    return Finding{
        Id::gpu_powered_off,
        Severity::error,
        "the NVIDIA GPU is powered off by bbswitch (Optimus)",
        {"/proc/acpi/bbswitch: " + state},
        with_advice(
            "optirun anycl doctor",
            "start programs the same way; where PRIME has replaced Bumblebee, use prime-run")};
}

Obstacle version_mismatch(const Case& patient) {
    const auto& module = patient.facts.hardware.nvidia_module_version;
    const auto& library = patient.facts.hardware.nvidia_library_version;
    if (module.empty() || library.empty() || module == library) return std::nullopt;
    const auto& container = patient.facts.system.container;
    auto fix = with_advice(patient.remedies.as_root("reboot"),
                           "if they still differ, reinstall the driver");
    if (!container.empty())
        fix = fmt::format("give the container the host's NVIDIA libraries ({}) in place of its own",
                          module);
    if (container == "flatpak") fix = Remedies::update_flatpak();
    return Finding{
        Id::kernel_module,
        Severity::error,
        fmt::format("the nvidia kernel module is version {}, but NVIDIA's OpenCL library is {}",
                    module, library),
        {"the two must be equal"},
        fix};
}

Obstacle kernel_module(const Case& patient, const PciDevice& device) {
    const auto& hardware = patient.facts.hardware;
    const auto finding = [&](const std::string& summary, const std::string& fix) {
        return Finding{Id::kernel_module, Severity::error, summary, {}, fix};
    };
    if (device.vendor == vendor::nvidia &&
        (device.driver == "nouveau" ||
         (device.driver.empty() && has_module(hardware, "nouveau")))) {
        if (!has_driver_of(patient.facts, vendor::nvidia)) {
            return finding(
                "the NVIDIA GPU is bound to nouveau, and NVIDIA's own driver is not installed",
                with_advice(patient.remedies.install(Package::nvidia_module), "then reboot"));
        }
        return finding(
            "the NVIDIA GPU is bound to nouveau, which NVIDIA's OpenCL driver cannot use",
            with_advice("echo 'blacklist nouveau' | " +
                            patient.remedies.as_root("tee /etc/modprobe.d/blacklist-nouveau.conf"),
                        "then rebuild the initramfs and reboot"));
    }
    const std::map<std::uint32_t, Strings> modules{{vendor::nvidia, {"nvidia"}},
                                                   {vendor::amd, {"amdgpu", "radeon"}},
                                                   {vendor::intel, {"i915", "xe"}}};
    const auto wanted = modules.find(device.vendor);
    const auto is_loaded = [&hardware](const std::string& name) {
        return has_module(hardware, name);
    };
    if (device.driver.empty() && wanted != modules.end() &&
        std::ranges::none_of(wanted->second, is_loaded)) {
        // With no OpenCL driver either, installing one is the first step, and may bring the module.
        if (!has_driver_of(patient.facts, device.vendor)) return std::nullopt;
        const auto& name = wanted->second.front();
        return finding(
            fmt::format("the kernel module {} is not loaded", name),
            with_advice(patient.remedies.as_root("modprobe " + name),
                        "if that fails, dmesg says why; Secure Boot rejects unsigned modules"));
    }
    return device.vendor == vendor::nvidia ? version_mismatch(patient) : std::nullopt;
}

/// The nodes that a driver opens to reach the device.
Strings nodes_for(const Facts& facts, const PciDevice& device) {
    if (facts.system.is_wsl) return {"/dev/dxg"};
    if (device.vendor == vendor::nvidia) {
        // A container may hold any one number, and which card that is cannot be told from here.
        const auto own = std::ranges::find_if(facts.hardware.nodes, [](const Node& node) {
            return node.path.starts_with("/dev/nvidia") && text::parse<int>(node.path.substr(11));
        });
        if (!has_module(facts.hardware, "nvidia") && device.driver != "nvidia") return {};
        return {"/dev/nvidiactl", own == facts.hardware.nodes.end() ? "/dev/nvidia0" : own->path,
                "/dev/nvidia-uvm"};
    }
    Strings nodes;
    if (!device.render_node.empty()) nodes.push_back(device.render_node);
    // Mesa does without it.
    if (device.driver == "amdgpu" &&
        (facts.hardware.has_kfd || has_driver_of(facts, vendor::amd))) {
        if (has_driver_of(facts, vendor::amd) || !facts.system.container.empty())
            nodes.emplace_back("/dev/kfd");
    }
    return nodes;
}

std::string fix_for_missing_node(const Case& patient, const PciDevice& device,
                                 const std::string& node) {
    const auto& container = patient.facts.system.container;
    const bool is_nvidia = device.vendor == vendor::nvidia;
    if (node == "/dev/dxg")
        return with_advice("wsl.exe --update", "WSL 2 and a current Windows GPU driver are needed");
    if (container == "flatpak")
        return with_advice("flatpak override --user --device=all \"$FLATPAK_ID\"", "on the host");
    if (container == "snap")
        return with_advice("snap connect \"$SNAP_NAME:opengl\"", "on the host");
    if (container == "apptainer")
        return fmt::format("start the container with {}", is_nvidia ? "--nv" : "--rocm");
    if (!container.empty()) {
        if (is_nvidia) return "start the container with --gpus all";
        return fmt::format("start the container with {}--device /dev/dri",
                           device.vendor == vendor::amd ? "--device /dev/kfd " : "");
    }
    if (is_nvidia) return patient.remedies.as_root("nvidia-modprobe -c 0 -u");
    if (node == "/dev/kfd" && !patient.facts.hardware.has_kfd)
        return "boot a kernel built with CONFIG_HSA_AMD; `dmesg | grep kfd` says why this one has "
               "no KFD";
    return patient.remedies.as_root("udevadm trigger --action=add");
}

Finding closed_node(const Case& patient, const Node& node) {
    const auto& system = patient.facts.system;
    Finding finding{Id::device_permission,
                    Severity::error,
                    fmt::format("{} cannot open {}", system.user, node.path),
                    {fmt::format("{}: {}; owner {}, group {}, mode {:04o}", node.path, node.refusal,
                                 node.owner, node.group, node.mode),
                     "this process's groups: " + text::join(system.groups, ", ")}};
    const bool group_may = (node.mode & 060) == 060;
    const bool is_member = std::ranges::count(system.groups, node.group) > 0;
    const auto group = text::shell_quote(node.group);
    if (system.is_root || (node.mode & 06) == 06 || (group_may && is_member)) {
        finding.evidence.push_back(
            "its mode allows it, so a security policy or device cgroup refuses" +
            (system.security_label.empty() ? ""
                                           : "; this process's label is " + system.security_label));
        finding.fix =
            system.container.empty()
                ? with_advice(
                      patient.remedies.as_root("ausearch -m avc -ts recent"),
                      "then allow the device in that policy, or in the service's DeviceAllow=")
                : "start the container with --device " + text::shell_quote(node.path);
    } else if (!group_may || node.group == "root") {
        const auto path = text::shell_quote(node.path);
        finding.fix = with_advice(
            patient.remedies.as_root(
                fmt::format("setfacl -m u:{}:rw {}", text::shell_quote(system.user), path)),
            R"(until the next boot; a udev rule that sets GROUP="render", MODE="0660" lasts)");
    } else if (std::ranges::count(system.configured_groups, node.group) > 0) {
        finding.fix = with_advice("newgrp " + group,
                                  "or log in again: this session is older than the membership");
    } else {
        finding.fix =
            with_advice(patient.remedies.as_root(fmt::format("usermod -aG {} {}", group,
                                                             text::shell_quote(system.user))),
                        system.container.empty()
                            ? "then log in again, or restart the service"
                            : "in the image; or start the container with --group-add " + group);
    }
    return finding;
}

Obstacle nodes(const Case& patient, const PciDevice& device) {
    Strings missing;
    for (const auto& path : nodes_for(patient.facts, device)) {
        const Node* node = find_node(patient.facts.hardware, path);
        if (node && !node->refusal.empty()) return closed_node(patient, *node);
        if (!node) missing.push_back(path);
    }
    if (missing.empty()) return std::nullopt;
    const auto& container = patient.facts.system.container;
    Finding finding{Id::device_node_missing,
                    Severity::error,
                    fmt::format("the {} is there, but {} {} not", kind_of(device),
                                text::join(missing, " and "), missing.size() > 1 ? "are" : "is"),
                    {},
                    fix_for_missing_node(patient, device, missing.front())};
    if (!container.empty())
        finding.evidence.push_back(fmt::format("this is a {} container", container));
    return finding;
}

/// A GPU that has been given to someone else is not missing.
Obstacle other_use(const Case& patient, const PciDevice& device) {
    const bool has_sibling =
        std::ranges::any_of(patient.report.devices, [&device](const DeviceResult& other) {
            return other.listing.type != discovery::DeviceType::cpu &&
                   vendor_of(other.listing) == device.vendor;
        });
    if (device.driver == "vfio-pci" || device.driver == "pci-stub") {
        return Finding{Id::kernel_module,
                       Severity::note,
                       "a GPU is reserved for a virtual machine",
                       {},
                       "",
                       true};
    }
    if (has_sibling && !patient.facts.system.container.empty()) {
        return Finding{Id::device_node_missing, Severity::note,
                       "the container has been given some of the host's GPUs, and not these"};
    }
    return std::nullopt;
}

void check_services(Case& patient) {
    for (const auto& device : patient.facts.hardware.pci) {
        if (!is_xeon_phi(device) || patient.facts.hardware.mpss_running) continue;
        patient.add({Id::service_stopped,
                     Severity::error,
                     "a Xeon Phi is present, and the MPSS daemon (mpssd) is not running",
                     {describe(device)},
                     patient.remedies.as_root("service mpss start")});
        std::erase_if(patient.unexplained, is_xeon_phi);
    }
}

/// Without sysfs, or off the PCI bus as on ARM boards, a node has no known card.
void check_stray_nodes(Case& patient) {
    const auto& facts = patient.facts;
    const bool has_gpu =
        std::ranges::any_of(patient.report.devices, [](const DeviceResult& device) {
            return device.works && device.listing.type != discovery::DeviceType::cpu;
        });
    const bool has_idle_driver = std::ranges::any_of(facts.drivers, [](const Driver& driver) {
        return driver.alone.probed && devices_of(driver.alone.listing).empty();
    });
    if (has_gpu || !has_idle_driver || patient.has(Id::device_permission)) return;
    for (const Node& node : facts.hardware.nodes) {
        if (node.refusal.empty() ||
            std::ranges::count(facts.hardware.pci, node.path, &PciDevice::render_node) > 0)
            continue;
        patient.add(closed_node(patient, node));
        patient.blocked_vendors.insert(vendor::unknown);
        std::erase_if(patient.unexplained, [](const PciDevice& device) {
            return device.vendor != vendor::nvidia && device.render_node.empty();
        });
    }
}

}  // namespace

void check_obstacles(Case& patient) {
    check_services(patient);
    std::erase_if(patient.unexplained, [&patient](const PciDevice& device) {
        for (const auto look : {other_use, power, kernel_module, nodes}) {
            auto finding = look(patient, device);
            if (!finding) continue;
            if (finding->severity == Severity::note) --patient.report.missing_devices;
            finding->evidence.push_back(describe(device));
            patient.add(std::move(*finding));
            patient.blocked_vendors.insert(device.vendor);
            return true;
        }
        return false;
    });
    check_stray_nodes(patient);
}

}  // namespace anycl::doctor
