#include <algorithm>

#include <anycl/opencl.hpp>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::DeviceListing;
using discovery::Fault;
using discovery::Stage;
using discovery::Verdict;

enum class FixKind { install_linker, install_headers, reinstall, newer_pocl, another_driver };

struct CompilerFault {
    /// Substrings of the build log, separated by `|`. Any one of them identifies this fault.
    std::string_view patterns;
    std::string_view cause;
    FixKind fix_kind;
};

constexpr CompilerFault compiler_faults[] = {
    {"linking of kernel|unable to find library|cannot find -l|linker command failed|Executable "
     "\"ld",
     "it links kernels with the system's linker and C library, and that fails",
     FixKind::install_linker},
    {"Cannot find symbol|missing symbols in the kernel|check.so: undefined symbol|Unresolved "
     "extern "
     "function|undefined hidden symbol",
     "a built-in function does not link", FixKind::reinstall},
    {".bc'|libclc", "its library of built-in functions has no version for this device",
     FixKind::another_driver},
    {"opencl-c-base.h|opencl-c.h", "Clang's OpenCL header is not installed with it",
     FixKind::install_headers},
    {"unknown target CPU|is not a recognized processor", "its LLVM is older than this processor",
     FixKind::newer_pocl}};

const CompilerFault* recognise(const Verdict& verdict) {
    for (const auto& fault : compiler_faults) {
        for (const auto& pattern : text::split(fault.patterns, "|")) {
            if (text::contains(verdict.build_log + verdict.output, pattern)) return &fault;
        }
    }
    return nullptr;
}

/// A driver that links LLVM statically reveals LLVM's version only in the paths that it prints.
int llvm_version_of(const Driver& driver, const Verdict& verdict) {
    if (driver.llvm_version != 0) return driver.llvm_version;
    const auto log = verdict.build_log + verdict.output;
    for (const std::string_view mark : {"/clang/", "/llvm-", "/llvm"}) {
        const auto start = log.find(mark);
        if (start == std::string::npos) continue;
        if (const auto major = text::parse<int>(log.substr(start + mark.size(), 2)); major > 0)
            return *major;
    }
    return 0;
}

std::string fix_for(const CheckContext& context, const Driver& driver, const Verdict& verdict,
                    FixKind fix_kind) {
    if (fix_kind == FixKind::install_linker) return context.fixes.install(Package::linker);
    if (fix_kind == FixKind::newer_pocl && context.is_macos() &&
        driver.candidate.origin == discovery::Origin::homebrew)
        return "brew upgrade pocl";
    if (fix_kind == FixKind::newer_pocl && driver.candidate.origin == discovery::Origin::wheel)
        return context.fixes.with_advice(
            "pip install intel-opencl-rt intel-cmplr-lib-rt && pip uninstall "
            "pocl-binary-distribution",
            "PyPI has no newer PoCL");
    if (fix_kind == FixKind::newer_pocl && context.is_windows())
        return context.fixes.install(Package::pocl);
    if (fix_kind == FixKind::newer_pocl && context.facts.system.variable("CONDA_PREFIX").empty())
        return "install a PoCL that is built on a newer LLVM: a later release of the system has "
               "one, and so has conda-forge, for programs in its environment or under `anycl run`";
    if (fix_kind == FixKind::newer_pocl)
        return context.fixes.with_advice("conda install -c conda-forge pocl",
                                         "or any other newer build of the driver");
    if (fix_kind == FixKind::install_headers && context.is_linux() &&
        !driver.candidate.is_of_environment())
        return context.deployment.change_system(
            context.packages.install_clang_headers(llvm_version_of(driver, verdict)));
    const auto reinstall =
        fix_kind == FixKind::another_driver ? "" : context.fixes.reinstall(driver.candidate);
    return reinstall.empty()
               ? disable_or_repair(context, driver, "then use another driver, or a newer one")
               : reinstall;
}

Finding broken_compiler(const CheckContext& context, const Driver& driver, const Verdict& verdict) {
    const CompilerFault* known = recognise(verdict);
    Finding finding{
        Id::compiler_broken,
        Severity::error,
        fmt::format("{} cannot build a trivial kernel{}{}", title_of(driver.candidate),
                    known ? ": " : "", known ? known->cause : ""),
        {describe_origin(driver.candidate), "it " + describe_fully(*verdict.fault)},
        fix_for(context, driver, verdict, known ? known->fix_kind : FixKind::reinstall)};
    if (const Workaround* workaround = driver.find(Workaround::Kind::usual_path)) {
        finding.evidence.push_back(
            fmt::format("PATH lacks {}, and with that it works", workaround->value));
        finding.fix = context.deployment.prepend("PATH", workaround->value);
    } else if (!known) {
        finding.evidence.emplace_back("the cause is unknown");
    }
    if (text::trim(verdict.build_log).empty() && verdict.fault->stage == Stage::build)
        finding.evidence.emplace_back("the build log is empty");
    add_last_lines(finding.evidence, "build log", verdict.build_log);
    add_observations(finding.evidence, context, driver, verdict);
    return finding;
}

Finding unusable(const CheckContext& context, const Driver& driver, const DeviceListing& device,
                 const Verdict& verdict) {
    Finding finding{Id::device_unusable,
                    Severity::error,
                    fmt::format("{} is listed, but {}; the cause is unknown", device.name,
                                describe_fully(*verdict.fault)),
                    {describe_origin(driver.candidate)},
                    avoid_or_repair(context, driver, device,
                                    fmt::format("{} may say more", context.fixes.system_log()))};
    add_observations(finding.evidence, context, driver, verdict);
    if (vendor_of(device) == vendor::nvidia && context.facts.hardware.has_suspended)
        finding.fix = reload_nvidia_uvm(context);
    return finding;
}

Finding failure_of(const CheckContext& context, const Driver& driver, const DeviceListing& device,
                   const Verdict& verdict) {
    const Fault& fault = *verdict.fault;
    const bool died = fault.kind == Fault::Kind::crashed || fault.kind == Fault::Kind::hung;
    if (auto cause = proven_cause(context, driver)) return *cause;
    // Some releases of PoCL carry on after their linker has failed, and give wrong values.
    if (auto cause = blame_sdk(context, driver, verdict)) return *cause;
    if (fault.kind == Fault::Kind::wrong_result) {
        Finding finding{
            Id::wrong_result,
            Severity::error,
            device.name + " ran the test kernel and gave wrong values",
            {describe_origin(driver.candidate), fault.detail},
            avoid_or_repair(context, driver, device, "the hardware may be at fault too")};
        add_observations(finding.evidence, context, driver, verdict);
        return finding;
    }
    if (driver.find(Workaround::Kind::usual_path)) return broken_compiler(context, driver, verdict);
    if (auto cause = likely_limit(context, driver, verdict)) return *cause;
    // PoCL compiles and links at the first launch, and aborts if it cannot.
    if (fault.stage >= Stage::build && fault.kind != Fault::Kind::hung && recognise(verdict))
        return broken_compiler(context, driver, verdict);
    if (auto cause = likely_cause(context, driver, verdict)) return *cause;
    if (died) return crash_or_hang_finding(context, driver, fault, verdict);
    const bool is_unbuilt = fault.stage == Stage::build || fault.code == CL_BUILD_PROGRAM_FAILURE ||
                            fault.code == CL_INVALID_PROGRAM_EXECUTABLE;
    return is_unbuilt ? broken_compiler(context, driver, verdict)
                      : unusable(context, driver, device, verdict);
}

void check_exit(CheckContext& context, const Driver& driver, const Verdict& verdict) {
    if (!verdict.exit_fault) return;
    auto finding = crash_or_hang_finding(context, driver, *verdict.exit_fault, verdict);
    finding.severity = Severity::warning;
    finding.evidence.emplace_back("programs do their work first, but never end cleanly");
    context.add(std::move(finding));
}

void check_processor_repair(CheckContext& context, const Driver& driver) {
    if (driver.working_devices() == 0) return;
    for (const auto& line : text::split(driver.alone.output, "\n")) {
        if (!line.starts_with(discovery::processor_repair)) continue;
        context.add({Id::compiler_broken,
                     Severity::warning,
                     title_of(driver.candidate) + " builds kernels only through anycl",
                     {describe_origin(driver.candidate), line},
                     "nothing for anycl's own programs; start others, such as those that use "
                     "PyOpenCL, with `" +
                         context.fixes.anycl("run") + '`'});
    }
}

bool is_visible(const CheckContext& context, const Driver& driver, const DeviceListing& device) {
    return std::ranges::any_of(context.report.devices, [&](const DeviceResult& shown) {
        return shown.driver == driver.candidate.library && is_same_device(shown.listing, device);
    });
}

}  // namespace

void check_devices(CheckContext& context, const Driver& driver) {
    check_exit(context, driver, driver.alone);
    check_processor_repair(context, driver);
    const auto devices = devices_of(driver.candidate.listing);
    for (std::size_t i = 0; i < std::min(devices.size(), driver.devices.size()); ++i) {
        const Verdict& verdict = driver.devices[i];
        check_exit(context, driver, verdict);
        if (!verdict.signals.empty()) {
            context.add({Id::driver_takes_signals,
                         Severity::note,
                         title_of(driver.candidate) + " replaces the program's signal handlers",
                         {text::join(verdict.signals, ", ")}});
        }
        const bool awaits_service = devices[i].type == discovery::DeviceType::accelerator &&
                                    context.has(Id::service_stopped);
        if (!verdict.fault || awaits_service) continue;
        auto finding = failure_of(context, driver, devices[i], verdict);
        if (!text::contains(finding.summary, devices[i].name))
            finding.evidence.push_back("device: " + devices[i].name);
        if (!is_visible(context, driver, devices[i])) finding.severity = Severity::note;
        context.add(std::move(finding));
    }
}

void check_default_device(CheckContext& context) {
    const auto& devices = context.report.devices;
    const auto merit = [](const DeviceResult& device) {
        return std::pair(!device.works, preference(device.listing));
    };
    const auto best = std::ranges::min_element(devices, {}, merit);
    if (best == devices.end() || !best->works) return;
    // Which device a conflict breaks depends on the order of use, and the conflict's fix covers
    // that.
    if (!devices.front().works && context.has(Id::driver_conflict)) return;
    const DeviceResult& first = devices.front();
    const bool is_needlessly_slow = first.listing.type == discovery::DeviceType::cpu &&
                                    best->listing.type == discovery::DeviceType::gpu &&
                                    context.settings.devices.empty();
    if (first.works && !is_needlessly_slow) return;
    // Every Intel Mac lists its CPU first, and its programs are written for that.
    const bool is_apples_order = first.works && first.driver == best->driver &&
                                 is_apples(context.driver_of(first).candidate);
    const auto put_first = context.fixes.with_advice(
        context.fixes.set({{discovery::variable::devices, fmt::format("{},all", best->index)}}),
        "for programs under `anycl run`");
    context.add({Id::default_device,
                 is_apples_order ? Severity::note : Severity::warning,
                 fmt::format("the first device, {}, {}, while {} works", first.listing.name,
                             first.works ? "is a CPU" : "is broken", best->listing.name),
                 {"many programs take device 0 of platform 0 without looking"},
                 best->is_set_aside ? run_on_device(context, best->index) : put_first});
}

}  // namespace anycl::doctor
