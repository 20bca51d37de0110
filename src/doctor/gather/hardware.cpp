// Reads sysfs, procfs and /dev, below the host's root.
#include <algorithm>
#include <array>
#include <ranges>

#include "discovery/locator.hpp"
#include "doctor/board_gpus.hpp"
#include "doctor/gather/parts.hpp"
#include "os/accounts.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::string_view gpu_modules =
    "nvidia nvidia_uvm nouveau amdgpu radeon i915 xe bbswitch mic vfio_pci";

std::uint32_t read_hex(const std::string& path) {
    const auto value = read_line(path);
    return text::parse<std::uint32_t>(value.substr(value.starts_with("0x") ? 2 : 0), 16)
        .value_or(0);
}

std::string find_render_node(const std::string& root, const std::string& folder) {
    const auto own = os::find_matches(folder, "drm/renderD*");
    if (!own.empty()) return "/dev/dri/" + os::file_name(own.front());
    // A virtio device's render node is one level further down in sysfs.
    for (const auto& node : os::find_matches(root + "/sys/class/drm", "renderD*")) {
        if (os::is_within(os::real_path(node + "/device"), os::real_path(folder))) {
            return "/dev/dri/" + os::file_name(node);
        }
    }
    return {};
}

/// The first six lines of `resource` describe the BARs, each as "0xSTART 0xEND 0xFLAGS".
std::int64_t read_largest_bar(const std::string& folder) {
    const auto lines =
        text::split(text::replace_all(read_line(folder + "/resource"), "0x", ""), "\n");
    std::uint64_t largest = 0;
    for (const auto& line : lines | std::views::take(6)) {
        const auto words = text::split(line, " ");
        if (words.size() < 2) continue;
        const auto start = text::parse<std::uint64_t>(words[0], 16).value_or(0);
        const auto end = text::parse<std::uint64_t>(words[1], 16).value_or(0);
        if (end > start) largest = std::max(largest, end - start + 1);
    }
    return static_cast<std::int64_t>(largest);
}

std::vector<Gpu> read_pci(const std::string& root) {
    const auto bus = root + "/sys/bus/pci/devices";
    std::vector<Gpu> devices;
    for (const auto& address : os::list_folder(bus).value) {
        const auto folder = os::join(bus, address);
        const auto pci_class = read_hex(folder + "/class") >> 8;
        // These PCI classes are display controllers, coprocessors and processing accelerators.
        if (pci_class >> 8 != 0x03 && pci_class != 0x0b40 && pci_class != 0x1200) continue;
        devices.push_back({address, read_hex(folder + "/vendor"), read_hex(folder + "/device"),
                           pci_class,
                           os::file_name(os::link_target(folder + "/driver").value_or("")),
                           find_render_node(root, folder)});
        devices.back().largest_bar = read_largest_bar(folder);
    }
    return devices;
}

Strings find_nodes(const std::string& root) {
    std::vector<std::string_view> patterns{"dev/dri/renderD*", "dev/kfd", "dev/nvidia*", "dev/dxg",
                                           "dev/mic/scif"};
    for (const BoardGpu& board : board_gpus()) {
        if (!board.node.empty()) patterns.push_back(board.node);
    }
    Strings paths;
    for (const auto pattern : patterns) {
        for (const auto& path : os::find_matches(root + '/', pattern)) {
            const bool is_for_display = path.ends_with("modeset") || path.ends_with("tools");
            if (!os::is_folder(path) && !is_for_display) paths.push_back(path.substr(root.size()));
        }
    }
    std::ranges::sort(paths, text::natural_less);
    return paths;
}

DeviceNode read_node(const std::string& root, const std::string& path) {
    const auto file = os::status(root + path).value_or(os::FileStatus{});
    return {path,
            os::user_name(file.owner),
            os::group_name(file.group),
            file.permissions,
            os::why_node_is_closed(root + path),
            file.group};
}

/// Returns whether a node that the driver failed to open is its compute device. The nodes of known
/// drivers are listed already. Any driver may also try unrelated nodes, such as /dev/kvm, and no
/// fix may grant access to those.
bool is_own_node(const Driver& driver, const std::string& path) {
    constexpr std::array marks{"accel", "gpu", "npu",      "fpga", "xcl",
                               "acl",   "pvr", "dma_heap", "/ion"};
    const auto* known = discovery::identify(driver.candidate.name);
    const auto file = os::status(path).value_or(os::FileStatus{});
    const bool is_for_computing =
        os::group_name(file.group) == "render" ||
        std::ranges::any_of(marks, [&path](auto mark) { return text::contains(path, mark); });
    return (!known || !known->node.empty()) && file.kind == os::FileKind::device &&
           is_for_computing && !path.starts_with("/dev/input");
}

Strings read_modules(const std::string& root) {
    const auto table = '\n' + read_line(root + "/proc/modules");
    auto modules = text::split(gpu_modules, " ");
    // A module that is built into the kernel appears in sysfs only.
    std::erase_if(modules, [&](const std::string& name) {
        return !text::contains(table, '\n' + name + ' ') &&
               !os::exists(root + "/sys/module/" + name);
    });
    return modules;
}

void read_nvidia_versions(Hardware& hardware, const discovery::Host& host) {
    hardware.nvidia_module_version = discovery::nvidia_module_version(host);
    hardware.nvidia_library_version = hardware.nvidia_matching_library = "";
    for (const auto& path :
         discovery::Locator(host).copies_of(*discovery::identify("libnvidia-opencl.so"))) {
        const auto version = discovery::nvidia_version_in(os::file_name(os::real_path(path)));
        if (hardware.nvidia_library_version.empty()) hardware.nvidia_library_version = version;
        if (!version.empty() && version == hardware.nvidia_module_version)
            hardware.nvidia_matching_library = path;
    }
}

bool is_setuid(const std::string& path) {
    return (os::status(path).value_or(os::FileStatus{}).permissions & 04000) != 0;
}

std::vector<std::uint32_t> read_kfd_devices(const std::string& root) {
    std::vector<std::uint32_t> devices;
    for (const auto& path :
         os::find_matches(root + "/sys/class/kfd/kfd/topology/nodes", "*/properties")) {
        for (const auto& line : text::split(read_line(path), "\n")) {
            constexpr std::string_view key = "device_id ";
            if (line.starts_with(key))
                devices.push_back(text::parse<std::uint32_t>(line.substr(key.size())).value_or(0));
        }
    }
    return devices;
}

bool is_running(const std::string& root, std::string_view program) {
    return std::ranges::any_of(os::find_matches(root + "/proc", "*/comm"),
                               [program](const auto& path) { return read_line(path) == program; });
}

}  // namespace

Hardware gather_hardware(const discovery::Host& host) {
    switch (host.system) {
        case os::System::gnu_linux: break;
        case os::System::windows: return windows_hardware(host.windows);
        // Apple's framework offers every GPU that can compute.
        case os::System::macos: return {};
    }
    const auto& root = host.root;
    Hardware hardware{
        .pci = read_pci(root),
        .modules = read_modules(root),
        .has_nvidia_modprobe = is_setuid(root + "/usr/bin/nvidia-modprobe") ||
                               is_setuid(root + "/run/wrappers/bin/nvidia-modprobe"),
        .bbswitch = read_line(root + "/proc/acpi/bbswitch"),
        .has_kfd = os::exists(root + "/sys/class/kfd/kfd") ||
                   os::exists(root + "/sys/devices/virtual/kfd"),
        .kfd_devices = read_kfd_devices(root),
        .has_suspended =
            text::parse<int>(read_line(root + "/sys/power/suspend_stats/success")) > 0};
    for (const auto& path : find_nodes(root)) hardware.nodes.push_back(read_node(root, path));
    read_nvidia_versions(hardware, host);
    const bool has_coprocessor = std::ranges::count(hardware.pci, 0x0b40U, &Gpu::pci_class) > 0;
    hardware.mpss_running = has_coprocessor && is_running(root, "mpssd");
    for (const auto& name : os::list_folder(root + "/usr/lib/wsl/lib").value) {
        if (name == "libcuda.so.1" || name == "libdxcore.so")
            hardware.wsl_libraries.push_back(name);
    }
    hardware.other_gpus = gather_other_gpus(root, hardware);
    return hardware;
}

void revisit_hardware(Hardware& hardware, const discovery::Host& host,
                      const std::vector<Driver>& drivers) {
    if (!os::is_linux(host.system)) return;
    const auto& root = host.root;
    hardware.modules = read_modules(root);
    read_nvidia_versions(hardware, host);
    auto& nodes = hardware.nodes;
    for (DeviceNode& node : nodes) {
        if (node.is_stale()) node = read_node(root, node.path);
    }
    const auto usual = find_nodes(root);
    for (const auto& path : usual) {
        if (hardware.find_node(path)) continue;
        auto node = read_node(root, path);
        node.is_new = true;
        // A node that a driver has created and cannot open is treated as missing.
        if (!node.is_stale() && !node.is_forbidden()) nodes.push_back(std::move(node));
    }
    for (const Driver& driver : drivers) {
        for (const auto& file : driver.primary_verdict().failed_files) {
            if (file.is_absent()) continue;
            const auto& [path, error] = file;
            const auto node = std::ranges::find(nodes, path, &DeviceNode::path);
            // A driver may open the node with other flags than the doctor, or be refused only now
            // and then.
            if (node != nodes.end() && node->refusal.empty()) node->refusal = error;
            if (node != nodes.end() || std::ranges::count(usual, path) > 0 ||
                !is_own_node(driver, path))
                continue;
            nodes.emplace_back(read_node(root, path)).refusal = error;
        }
    }
}

}  // namespace anycl::doctor
