// Finds what keeps every driver from reaching a GPU, from the power supply up to the device nodes.
#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/intel_gpus.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

Obstacle power(const CheckContext& context, const Gpu& device) {
    const auto& state = context.facts.hardware.bbswitch;
    if (device.vendor != vendor::nvidia || !state.ends_with("OFF")) return std::nullopt;
    return Finding{
        Id::gpu_powered_off,
        Severity::error,
        "the NVIDIA GPU is powered off by bbswitch (Optimus)",
        {"/proc/acpi/bbswitch: " + state},
        context.fixes.with_advice(
            "optirun " + context.fixes.anycl("doctor"),
            "start programs the same way; where PRIME has replaced Bumblebee, use prime-run")};
}

std::string fix_for_mismatch(const CheckContext& context) {
    const auto& hardware = context.facts.hardware;
    const auto& fixes = context.fixes;
    if (const auto& match = hardware.nvidia_matching_library; !match.empty()) {
        auto removal = fmt::format("remove release {}, whose other libraries may win too",
                                   hardware.nvidia_library_version);
        const bool is_registered =
            std::ranges::any_of(context.facts.drivers, [&match](const Driver& driver) {
                return driver.candidate.is_registered() && driver.candidate.name == match;
            });
        if (is_registered) return removal;
        return fixes.with_advice(
            fixes.register_driver({.name = "libnvidia-opencl.so.1", .library = match}),
            "then " + removal);
    }
    if (context.deployment.is_sandbox()) return context.deployment.pass_nvidia();
    if (context.deployment.is_container()) {
        return fmt::format(
            "give the container the host's NVIDIA libraries ({}) in place of its own",
            hardware.nvidia_module_version);
    }
    return fixes.with_advice(fixes.as_root("reboot"), "if they still differ, reinstall the driver");
}

Obstacle version_mismatch(const CheckContext& context) {
    const auto& hardware = context.facts.hardware;
    const auto& module = hardware.nvidia_module_version;
    const auto& library = hardware.nvidia_library_version;
    if (module.empty() || library.empty() || module == library) return std::nullopt;
    Finding finding{
        Id::kernel_module,
        Severity::error,
        fmt::format("the nvidia kernel module is version {}, but NVIDIA's OpenCL library is {}",
                    module, library),
        {"the two must be equal"},
        fix_for_mismatch(context)};
    if (!hardware.nvidia_matching_library.empty())
        finding.evidence.push_back(hardware.nvidia_matching_library + " matches the module");
    return finding;
}

Strings modules_for(const Gpu& device) {
    if (const BoardGpu* board = board_gpu(device)) return text::split(board->kernel_drivers, " ");
    if (device.vendor == vendor::nvidia) return {"nvidia"};
    if (device.vendor == vendor::amd) return {"amdgpu", "radeon"};
    return device.vendor == vendor::intel && !is_xeon_phi(device) ? Strings{"i915", "xe"}
                                                                  : Strings{};
}

/// Reports a GPU that is not bound to its kernel module, though the module is loaded.
Obstacle unbound(const CheckContext& context, const Gpu& device) {
    if (device.vendor == vendor::nvidia || !device.render_node.empty()) return std::nullopt;
    Finding finding{Id::kernel_module,
                    Severity::error,
                    fmt::format("no kernel driver is bound to the {}", kind_of(device)),
                    {},
                    context.fixes.with_advice(
                        context.deployment.on_host({"dmesg --level=err,warn"}),
                        "it may need firmware, a newer kernel, or a boot without nomodeset")};
    const auto* generation = intel_generation(device);
    const auto& kernel = context.facts.system.kernel;
    if (generation && !kernel.empty() && text::natural_less(kernel, generation->first_kernel)) {
        finding.evidence.push_back(fmt::format("this is Linux {}, and {} needs {}", kernel,
                                               generation->name, generation->first_kernel));
        finding.fix = fmt::format("boot Linux {} or later", generation->first_kernel);
    }
    return finding;
}

Obstacle kernel_module(const CheckContext& context, const Gpu& device) {
    const auto& hardware = context.facts.hardware;
    const auto finding = [&](const std::string& summary, const std::string& fix) {
        return Finding{Id::kernel_module, Severity::error, summary, {}, fix};
    };
    if (device.vendor == vendor::nvidia &&
        (device.driver == "nouveau" ||
         (device.driver.empty() && has_module(hardware, "nouveau")))) {
        if (!has_driver_of(context.facts, vendor::nvidia)) {
            return finding(
                "the NVIDIA GPU is bound to nouveau, and NVIDIA's own driver is not installed",
                context.deployment.is_container()
                    ? "on the host, install NVIDIA's driver and reboot"
                    : context.fixes.with_advice(context.fixes.install(Package::nvidia_module),
                                                "then reboot"));
        }
        return finding(
            "the NVIDIA GPU is bound to nouveau, which NVIDIA's OpenCL driver cannot use",
            context.fixes.with_advice(
                "echo 'blacklist nouveau' | " +
                    context.deployment.on_host({"tee -a /etc/modprobe.d/blacklist-nouveau.conf"}),
                "then rebuild the initramfs and reboot"));
    }
    const auto wanted = modules_for(device);
    const auto is_loaded = [&hardware](const std::string& name) {
        return has_module(hardware, name);
    };
    if (device.driver.empty() && !wanted.empty()) {
        if (std::ranges::any_of(wanted, is_loaded)) {
            if (auto obstacle = unbound(context, device)) return obstacle;
        } else if (board_gpu(device) || has_driver_of(context.facts, device.vendor)) {
            // If there is no OpenCL driver either, installing one comes first, and may bring the
            // module.
            return finding(
                fmt::format("the kernel module {} is not loaded", wanted.front()),
                context.fixes.with_advice(
                    context.deployment.on_host({"modprobe " + wanted.front()}),
                    "if that fails, dmesg says why; Secure Boot rejects unsigned modules"));
        } else {
            return std::nullopt;
        }
    }
    return device.vendor == vendor::nvidia ? version_mismatch(context) : std::nullopt;
}

/// A GPU that is assigned to a virtual machine or withheld from a container is not missing.
Obstacle other_use(const CheckContext& context, const Gpu& device) {
    const bool has_sibling =
        std::ranges::any_of(context.report.devices, [&device](const DeviceResult& other) {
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
    // A GPU whose render node exists was given to the container, unless the device cgroup denies
    // access with EPERM. NVIDIA's driver does not use the render node, so this does not apply to
    // its GPUs.
    const DeviceNode* node = context.facts.hardware.find_node(device.render_node);
    const bool was_given =
        device.vendor != vendor::nvidia && node && node->refusal != "Operation not permitted";
    if (has_sibling && !was_given && context.deployment.is_container()) {
        return Finding{Id::device_node_missing, Severity::note,
                       "the container has been given some of the host's GPUs, and not these"};
    }
    return std::nullopt;
}

void check_services(CheckContext& context) {
    for (const auto& device : context.facts.hardware.pci) {
        if (!is_xeon_phi(device) || context.facts.hardware.mpss_running) continue;
        context.add({Id::service_stopped,
                     Severity::error,
                     "a Xeon Phi is present, and the MPSS daemon (mpssd) is not running",
                     {describe(device)},
                     context.deployment.on_host({"service mpss start"})});
        std::erase_if(context.gpus_without_finding, is_xeon_phi);
    }
}

}  // namespace

bool has_module(const Hardware& hardware, std::string_view name) {
    return std::ranges::count(hardware.modules, name) > 0;
}

bool has_driver_of(const Facts& facts, std::uint32_t vendor_id) {
    return std::ranges::any_of(facts.drivers, [vendor_id](const Driver& driver) {
        return !driver.candidate.library.empty() && vendor_of(driver.candidate) == vendor_id;
    });
}

void check_obstacles(CheckContext& context) {
    const auto finders = context.is_windows()
                             ? std::vector{&adapter_obstacle}
                             : std::vector{&other_use, &power, &kernel_module, &node_obstacle};
    check_services(context);
    std::erase_if(context.gpus_without_finding, [&](const Gpu& device) {
        for (const auto find_obstacle : finders) {
            auto finding = find_obstacle(context, device);
            if (!finding) continue;
            if (finding->severity == Severity::note) --context.report.missing_devices;
            finding->evidence.push_back(describe(device));
            context.add(std::move(*finding));
            context.blocked_vendors.insert(device.vendor);
            return true;
        }
        return false;
    });
    check_stray_nodes(context);
}

}  // namespace anycl::doctor
