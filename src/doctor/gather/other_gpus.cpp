// Finds the GPUs that are not on the PCI bus: those of boards, and those behind WSL.
#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/vendors.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

Gpu read_device(const std::string& folder) {
    const os::Environment uevent(text::split(read_line(folder + "/uevent"), "\n"));
    const auto link = os::link_target(folder + "/driver");
    const auto names = text::split(read_line(folder + "/of_node/compatible"), {"\0", 1});
    return {.address = os::file_name(os::real_path(folder)),
            .driver = link ? os::file_name(*link) : uevent.get("DRIVER"),
            .compatible = text::join(names, " ")};
}

/// One GPU may appear as a render node, as a device of the platform bus and as its vendor's own
/// node.
void add_gpu(std::vector<Gpu>& gpus, Gpu gpu) {
    const BoardGpu* board = board_gpu(gpu);
    const auto duplicate = std::ranges::find_if(gpus, [board](const Gpu& other) {
        return board && board_gpu(other) && board_gpu(other)->title == board->title;
    });
    if (duplicate == gpus.end()) {
        if (board) gpu.vendor = board->vendor;
        gpus.push_back(std::move(gpu));
    } else if (duplicate->render_node.empty() && !gpu.render_node.empty()) {
        duplicate->render_node = gpu.render_node;
        duplicate->driver = gpu.driver;
    }
}

/// Windows mounts each driver's folder into WSL, and the folder's name reveals the vendor. NVIDIA's
/// GPU is detected by its libcuda instead, in `wsl_libraries`.
std::vector<Gpu> gpus_behind_wsl(const std::string& root) {
    constexpr std::pair<std::string_view, std::uint32_t> folders[] = {{"iigd*", vendor::intel},
                                                                      {"u0*", vendor::amd}};
    std::vector<Gpu> gpus;
    for (const auto& [pattern, vendor_id] : folders) {
        if (!os::find_matches(root + "/usr/lib/wsl/drivers", pattern).empty())
            gpus.push_back({.vendor = vendor_id, .pci_class = 0x0302, .driver = "dxgkrnl"});
    }
    return gpus;
}

}  // namespace

std::vector<Gpu> gather_other_gpus(const std::string& root, const Hardware& hardware) {
    if (os::exists(root + "/dev/dxg")) return gpus_behind_wsl(root);
    std::vector<Gpu> gpus;
    for (const auto& entry : os::find_matches(root + "/sys/class/drm", "renderD*")) {
        const auto node = "/dev/dri/" + os::file_name(entry);
        if (std::ranges::count(hardware.pci, node, &Gpu::render_node) > 0) continue;
        auto gpu = read_device(entry + "/device");
        gpu.render_node = node;
        add_gpu(gpus, std::move(gpu));
    }
    for (const auto& folder : os::find_matches(root + "/sys/bus/platform/devices", "*")) {
        if (auto gpu = read_device(folder); board_gpu(gpu)) add_gpu(gpus, std::move(gpu));
    }
    for (const BoardGpu& board : board_gpus()) {
        if (board.node.empty()) continue;
        for (const auto& path : os::find_matches(root + '/', board.node)) {
            add_gpu(gpus, {.driver = text::split(board.kernel_drivers, " ").front(),
                           .render_node = path.substr(root.size())});
        }
    }
    return gpus;
}

}  // namespace anycl::doctor
