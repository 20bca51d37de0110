// Reads sysfs, procfs and /dev, below the host's root.
#include <algorithm>

#include "discovery/locator.hpp"
#include "doctor/gather/parts.hpp"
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
    // A virtio device's node hangs one level down.
    for (const auto& node : os::find_matches(root + "/sys/class/drm", "renderD*")) {
        if (os::is_within(os::real_path(node + "/device"), os::real_path(folder))) {
            return "/dev/dri/" + os::file_name(node);
        }
    }
    return {};
}

std::vector<PciDevice> read_pci(const std::string& root) {
    const auto bus = root + "/sys/bus/pci/devices";
    std::vector<PciDevice> devices;
    for (const auto& address : os::list_folder(bus).value) {
        const auto folder = os::join(bus, address);
        const auto pci_class = read_hex(folder + "/class") >> 8;
        // Display controllers, coprocessors and processing accelerators.
        if (pci_class >> 8 != 0x03 && pci_class != 0x0b40 && pci_class != 0x1200) continue;
        devices.push_back({address, read_hex(folder + "/vendor"), read_hex(folder + "/device"),
                           pci_class,
                           os::file_name(os::link_target(folder + "/driver").value_or("")),
                           find_render_node(root, folder)});
    }
    return devices;
}

std::vector<Node> read_nodes(const std::string& root) {
    std::vector<Node> nodes;
    for (const char* pattern :
         {"dev/dri/renderD*", "dev/kfd", "dev/nvidia*", "dev/dxg", "dev/mic/scif"}) {
        for (const auto& path : os::find_matches(root + '/', pattern)) {
            const auto file = os::status(path);
            const bool is_for_display = path.ends_with("modeset") || path.ends_with("tools");
            if (!file || file->kind == os::FileKind::folder || is_for_display) continue;
            nodes.push_back({path.substr(root.size()), os::user_name(file->owner),
                             os::group_name(file->group), file->permissions,
                             os::why_node_is_closed(path)});
        }
    }
    std::ranges::sort(nodes, text::natural_less, &Node::path);
    return nodes;
}

Strings read_modules(const std::string& root) {
    const auto table = '\n' + read_line(root + "/proc/modules");
    auto modules = text::split(gpu_modules, " ");
    // One that is built in shows in sysfs only.
    std::erase_if(modules, [&](const std::string& name) {
        return !text::contains(table, '\n' + name + ' ') &&
               !os::exists(root + "/sys/module/" + name);
    });
    return modules;
}

/// The first word such as 580.65.06.
std::string nvidia_version_in(const std::string& text) {
    for (const auto& word : text::split(text, " \t\n")) {
        if (word.find_first_not_of("0123456789.") == std::string::npos && word.find('.') == 3)
            return word;
    }
    return {};
}

std::string nvidia_library_version(const discovery::Host& host) {
    for (const auto& path :
         discovery::Locator(host).copies_of(*discovery::identify("libnvidia-opencl.so"))) {
        const auto name = os::file_name(os::real_path(path));
        auto version = nvidia_version_in(text::replace_all(name, ".so.", " "));
        if (!version.empty()) return version;
    }
    return {};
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
    if (host.windows) return windows_hardware(*host.windows);
    const auto& root = host.root;
    Hardware hardware{
        .pci = read_pci(root),
        .nodes = read_nodes(root),
        .modules = read_modules(root),
        .nvidia_module_version =
            nvidia_version_in(read_line(root + "/sys/module/nvidia/version") + ' ' +
                              read_line(root + "/proc/driver/nvidia/version")),
        .nvidia_library_version = nvidia_library_version(host),
        .bbswitch = read_line(root + "/proc/acpi/bbswitch"),
        .has_kfd = os::exists(root + "/sys/class/kfd/kfd") ||
                   os::exists(root + "/sys/devices/virtual/kfd"),
        .kfd_devices = read_kfd_devices(root),
        .has_suspended =
            text::parse<int>(read_line(root + "/sys/power/suspend_stats/success")) > 0};
    const bool has_coprocessor =
        std::ranges::count(hardware.pci, 0x0b40U, &PciDevice::pci_class) > 0;
    hardware.mpss_running = has_coprocessor && is_running(root, "mpssd");
    for (const auto& name : os::list_folder(root + "/usr/lib/wsl/lib").value) {
        if (name == "libcuda.so.1" || name == "libdxcore.so")
            hardware.wsl_libraries.push_back(name);
    }
    return hardware;
}

}  // namespace anycl::doctor
