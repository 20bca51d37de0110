// Reports GPUs that no platform offers though nothing is broken: the driver is not installed, or
// does not support them.
#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/checks/checks.hpp"
#include "doctor/intel_gpus.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Runtime = IntelGeneration::Runtime;

/// From this release on, Intel's own packages lack Broadwell to Ice Lake.
constexpr std::string_view first_intel_without_legacy = "24.35";

/// Mesa's rusticl offers a GPU only if RUSTICL_ENABLE names it, unless the distribution has changed
/// that default.
std::string install_rusticl(const CheckContext& context, std::string_view least,
                            std::string_view name) {
    return context.fixes.with_advice(
        context.deployment.change_system(context.packages.install_mesa(least)),
        fmt::format("then set RUSTICL_ENABLE={}", name));
}

std::string install_newer_intel(const CheckContext& context, std::string_view least) {
    return context.deployment.change_system(context.packages.install_newer_intel(least));
}

std::string install_intel_for(const CheckContext& context, const Gpu& device) {
    const IntelGeneration* generation = intel_generation(device.device);
    // WSL does not reveal the model. Any other GPU that the table lacks is newer than the table.
    if (device.device == 0) return context.fixes.install(Package::intel);
    if (!generation) return install_newer_intel(context, "");
    if (is_before_intels_runtime(device)) {
        const bool has_beignet = generation->runtime == Runtime::beignet;
        return context.fixes.with_advice(
            install_pocl(context),
            fmt::format(
                "Intel's runtime starts at Broadwell, and does not support {}{}", generation->name,
                has_beignet
                    ? "; only Beignet does, which is abandoned and has left most distributions"
                    : ""));
    }
    if (generation->runtime == Runtime::legacy) {
        return context.fixes.with_advice(
            context.fixes.install(Package::intel_legacy),
            fmt::format("from release {} on, {} is left to Intel's legacy runtime",
                        first_intel_without_legacy, generation->name));
    }
    return generation->first_release.empty()
               ? context.fixes.install(Package::intel)
               : install_newer_intel(context, generation->first_release);
}

std::string install_under_wsl(const CheckContext& context, const Gpu& device) {
    constexpr std::string_view otherwise = "run the program on Windows itself";
    if (device.vendor == vendor::intel) return context.fixes.install(Package::intel);
    if (device.vendor == vendor::nvidia) {
        return fmt::format(
            "NVIDIA ships no OpenCL for WSL: {}, or build PoCL with its CUDA backend", otherwise);
    }
    if (device.vendor == vendor::amd) {
        return fmt::format(
            "under WSL only AMD's own ROCm for WSL reaches this GPU, and only some "
            "models: otherwise {}",
            otherwise);
    }
    return fmt::format(
        "under WSL, Intel's GPUs have intel-opencl-icd, NVIDIA's have only PoCL with its CUDA "
        "backend, and some of AMD's have ROCm for WSL: otherwise {}",
        otherwise);
}

/// Returns the installed driver that should offer the GPU, or null. Of Intel's current and legacy
/// runtimes, it prefers the one for the GPU's generation.
const Driver* driver_for(const CheckContext& context, const Gpu& device) {
    const BoardGpu* board = board_gpu(device);
    const auto* generation = intel_generation(device);
    const bool wants_legacy = generation && generation->runtime == Runtime::legacy;
    const Driver* found = nullptr;
    for (const Driver& driver : context.facts.drivers) {
        const auto& candidate = driver.candidate;
        const bool is_for_it =
            board && !board->rusticl_name.empty()
                ? text::contains(candidate.name, "Rusticl")
                : device.vendor != vendor::unknown && vendor_of(candidate) == device.vendor;
        if (driver.alone.probed && is_for_it &&
            (!found || text::contains(candidate.name, "legacy") == wants_legacy))
            found = &driver;
    }
    return found;
}

void say_unknown(Finding& finding) {
    finding.evidence.emplace_back("why the driver does not offer the GPU is unknown");
    finding.fix =
        "install a release of the driver that supports this model; dmesg may say why the "
        "installed one does not offer it";
}

void explain_intel(Finding& finding, const CheckContext& context, const Gpu& device,
                   const Driver& driver) {
    const IntelGeneration* generation = intel_generation(device.device);
    const auto& version = driver.version;
    const auto is_before = [&version](std::string_view release) {
        return !version.empty() && text::natural_less(version, release);
    };
    const bool has_dropped_it = generation && generation->runtime == Runtime::legacy &&
                                !text::contains(driver.candidate.name, "legacy") &&
                                !is_before(first_intel_without_legacy);
    const auto first_release = generation ? generation->first_release : "";

    const bool reports_small_bar = text::contains_ignoring_case(driver.alone.output, "small BAR");
    const bool has_small_bar = generation &&
                               text::has_word("Alchemist Battlemage", generation->name) &&
                               device.largest_bar > 0 && device.largest_bar <= 256 << 20;
    // xe is the default from Lunar Lake on, and takes older GPUs only when forced to.
    const bool is_forced_onto_xe = device.driver == "xe" && generation && !first_release.empty() &&
                                   text::natural_less(first_release, "24.31");

    if (reports_small_bar || (has_small_bar && !is_before(first_release))) {
        finding.summary += fmt::format(", {}because the firmware gives it a small BAR",
                                       reports_small_bar ? "" : "probably ");
        finding.fix =
            "turn on Resizable BAR and Above 4G Decoding in the firmware's settings, and "
            "turn off CSM";
    } else if (has_dropped_it || is_before_intels_runtime(device)) {
        finding.fix = install_intel_for(context, device);
    } else if (is_before(first_release) || (version.empty() && !first_release.empty())) {
        finding.evidence.push_back(
            fmt::format("{} needs release {} or later", generation->name, first_release));
        finding.fix = install_newer_intel(context, first_release);
    } else if (is_forced_onto_xe) {
        finding.summary += ", probably because xe drives it in place of i915";
        finding.fix =
            "take force_probe of xe and of i915 off the kernel's command line, and reboot";
    } else {
        say_unknown(finding);
        if (!generation || generation->runtime == Runtime::current)
            finding.fix = install_newer_intel(context, "");
        if (context.facts.system.kernel.starts_with("6.8") &&
            (version.empty() || is_before("25"))) {
            finding.fix = context.fixes.with_advice(
                finding.fix,
                "older releases fail on Linux 6.8, and some get past that with "
                "NEOReadDebugKeys=1 OverrideGpuAddressSpace=48");
        }
    }
}

void explain_amd(Finding& finding, const CheckContext& context, const Gpu& device,
                 const Driver& driver) {
    if (device.driver == "radeon") {
        finding.evidence.emplace_back("AMD's own drivers need the kernel driver amdgpu");
        finding.fix = context.fixes.with_advice(
            install_rusticl(context, "", "radeonsi"),
            "or, for a GCN card, boot with radeon.si_support=0 radeon.cik_support=0 "
            "amdgpu.si_support=1 amdgpu.cik_support=1");
        return;
    }
    const bool is_left_out = is_left_out_of_kfd(device, context.facts.hardware);
    if (is_left_out) {
        finding.evidence.emplace_back(
            "the kernel has left it out of the KFD topology: either the model is unsupported, or "
            "its slot lacks the PCIe atomics that Fiji and Polaris cards need");
    }
    if (const Workaround* workaround = driver.find(Workaround::Kind::opt_in);
        workaround && workaround->fault) {
        finding.evidence.push_back(fmt::format("with {}={} it is listed, but {}",
                                               workaround->variable, workaround->value,
                                               describe_fully(*workaround->fault)));
    }
    finding.fix = install_rusticl(context, "", "radeonsi");
    if (is_before_vega(device)) {
        finding.evidence.emplace_back(
            "ROCm has dropped the cards up to Polaris, and Mesa supports them");
        return;
    }
    if (!is_left_out)
        finding.evidence.emplace_back("why the driver does not offer the GPU is unknown");
    finding.fix = context.fixes.with_advice(
        finding.fix, "or install a ROCm that supports this model; `dmesg | grep kfd` may say more");
}

void explain_nvidia(Finding& finding, const CheckContext& context) {
    const auto& hardware = context.facts.hardware;
    if (has_module(hardware, "nvidia") && !has_module(hardware, "nvidia_uvm")) {
        finding.id = Id::kernel_module;
        finding.summary = "the kernel module nvidia_uvm, which OpenCL needs, is not loaded";
        finding.fix = context.deployment.on_host({"modprobe nvidia_uvm"});
        return;
    }
    say_unknown(finding);
    if (hardware.has_suspended) finding.fix = reload_nvidia_uvm(context);
}

/// Adds to the finding why a driver that loads does not offer the GPU.
void explain_refusal(Finding& finding, const CheckContext& context, const Gpu& device,
                     const Driver& driver) {
    const BoardGpu* board = board_gpu(device);
    // Under WSL, the usual Linux drivers of NVIDIA and AMD never offer a GPU.
    if (context.is_windows() || (context.facts.system.is_wsl && device.vendor != vendor::intel))
        return;
    if (board && !board->rusticl_name.empty()) {
        finding.evidence.push_back(
            fmt::format("Mesa supports it from release {} on, if it is built with the driver {}",
                        board->least_mesa, board->rusticl_name));
    } else if (device.vendor == vendor::intel) {
        explain_intel(finding, context, device, driver);
    } else if (device.vendor == vendor::amd) {
        explain_amd(finding, context, device, driver);
    } else if (device.vendor == vendor::nvidia) {
        explain_nvidia(finding, context);
    } else {
        say_unknown(finding);
    }
}

}  // namespace

std::string install_driver_for(const CheckContext& context, const Gpu& device) {
    const auto& fixes = context.fixes;
    if (is_xeon_phi(device)) return "install Intel's OpenCL runtime for Xeon Phi, version 14.2";
    if (context.facts.system.is_wsl) return install_under_wsl(context, device);
    if (const BoardGpu* board = board_gpu(device)) {
        return board->rusticl_name.empty()
                   ? std::string(board->other_driver)
                   : install_rusticl(context, board->least_mesa, board->rusticl_name);
    }
    if (device.vendor == vendor::intel)
        return context.is_windows() ? fixes.install(Package::intel)
                                    : install_intel_for(context, device);
    if (device.vendor == vendor::amd) {
        return is_before_vega(device) && context.is_linux()
                   ? install_rusticl(context, "", "radeonsi")
                   : fixes.install(Package::amd);
    }
    if (device.vendor != vendor::nvidia) return "install the OpenCL driver of this device's vendor";
    return fixes.install(device.driver == "nvidia" ? Package::nvidia : Package::nvidia_module);
}

void check_gpu_without_platform(CheckContext& context, const Gpu& device) {
    const auto location = device.address.empty() ? "" : " at " + device.address;
    Finding finding{Id::gpu_uncovered,
                    Severity::error,
                    fmt::format("no platform offers the {}{}", kind_of(device),
                                context.facts.system.is_wsl ? " behind WSL's /dev/dxg" : location),
                    {describe(device)},
                    install_driver_for(context, device)};
    if (const Driver* driver = driver_for(context, device)) {
        finding.evidence.push_back(fmt::format("{} loads, and does not offer it: {}",
                                               title_of(driver->candidate),
                                               describe_origin(driver->candidate)));
        add_observations(finding.evidence, context, *driver, driver->alone);
        explain_refusal(finding, context, device, *driver);
    } else {
        finding.evidence.emplace_back(context.is_windows()
                                          ? "its display driver does not include an OpenCL driver"
                                          : "no OpenCL driver that supports it is installed");
    }
    if (const BoardGpu* board = board_gpu(device); board && !board->rusticl_name.empty() &&
                                                   board->vendor != vendor::unknown &&
                                                   has_driver_of(context.facts, board->vendor)) {
        finding.evidence.push_back(
            fmt::format("its vendor's OpenCL driver is installed, but needs the vendor's kernel "
                        "driver in place of {}",
                        device.driver));
    }
    context.add(std::move(finding));
}

}  // namespace anycl::doctor
