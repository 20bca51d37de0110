// Finds out why a driver fails to load, lists no device, or fails the test kernel.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Cause = std::optional<Finding>;
using discovery::Verdict;

std::string symptom_of(const Verdict& verdict) {
    return "it then " + (verdict.fault ? describe_fully(*verdict.fault) : "offers no device");
}

Cause blame_links(const CheckContext& context, const Driver& driver, const Verdict& verdict,
                  auto is_cause) {
    auto links = driver.links;
    std::erase_if(links, std::not_fn(is_cause));
    if (links.empty()) return std::nullopt;
    auto finding = link_finding(context, driver, links);
    if (links.front().at_run_time || driver.candidate.fate != discovery::Fate::load_failed)
        finding.evidence.push_back(symptom_of(verdict));
    return finding;
}

Cause blame_folder(const CheckContext& context, const Driver& driver) {
    const Workaround* workaround = driver.find(Workaround::Kind::fresh_folder);
    if (!workaround) return std::nullopt;
    const auto& variable = workaround->variable;
    const auto value = context.facts.system.variable(variable);
    return Finding{
        Id::cache_unusable,
        Severity::error,
        fmt::format("{} needs a folder to write in, and {}", title_of(driver.candidate),
                    workaround->value),
        {value.empty() ? variable + " is not set" : fmt::format("{}={}", variable, value),
         fmt::format("with {} set to a fresh folder, it works", variable)},
        context.fixes.set_to_fresh_folder(variable)};
}

Cause blame_strays(const CheckContext& context, const Driver& driver) {
    Strings own_copies;
    Strings evidence{describe_origin(driver.candidate)};
    for (const auto& [path, own_copy] : driver.strays) {
        if (own_copy.empty()) continue;
        own_copies.push_back(own_copy);
        evidence.push_back(fmt::format("it loads {} in place of {}", path, own_copy));
    }
    if (own_copies.empty() || !driver.find(Workaround::Kind::own_libraries)) return std::nullopt;
    evidence.push_back(symptom_of(driver.primary_verdict()));
    evidence.emplace_back("with its own libraries, it works");
    return Finding{
        Id::driver_library_clash, Severity::error,
        title_of(driver.candidate) + " fails with libraries from another prefix than its own",
        std::move(evidence),
        context.fixes.with_advice(
            context.deployment.prepend("LD_PRELOAD", text::join(own_copies, ":")),
            "or take the other prefix off the library path")};
}

/// A container or scheduler denies access to the nodes of the GPUs that it has not allocated, so a
/// permission error counts only for a node that all of a vendor's GPUs share.
Cause blame_node(const CheckContext& context, const Verdict& verdict) {
    for (const DeviceNode& node : context.facts.hardware.nodes) {
        const bool is_shared = node.path == "/dev/kfd" || node.path == "/dev/nvidia-uvm";
        if (!node.refusal.empty() && (is_shared || (!node.is_forbidden() && !node.is_stale())) &&
            std::ranges::count(verdict.failed_files, node.path, &discovery::FailedFile::path) > 0)
            return node_finding(context, node);
    }
    return std::nullopt;
}

/// Blames a full or read-only file system, for a driver that no variable can send to another
/// folder.
Cause blame_disk(const CheckContext& context, const Driver& driver, const Verdict& verdict) {
    const auto file = std::ranges::find_if(verdict.failed_files, [](const auto& failed) {
        return failed.error == "Read-only file system" || failed.error.starts_with("No space") ||
               failed.error.starts_with("Disk quota");
    });
    if (file == verdict.failed_files.end()) return std::nullopt;
    const auto folder = context.paths.parent(file->path);
    const bool is_sealed = !context.facts.system.service.empty() && file->error.starts_with("Read");
    return Finding{Id::cache_unusable,
                   Severity::error,
                   fmt::format("{} fails, probably because it cannot write in {}",
                               title_of(driver.candidate), folder),
                   {fmt::format("{}: {}", file->path, file->error), symptom_of(verdict)},
                   is_sealed
                       ? context.deployment.edit_service("ReadWritePaths=" + folder)
                       : fmt::format("make {} a folder that this process can write, with room",
                                     context.fixes.quote(folder))};
}

/// ROCm may crash where it should list no device.
Cause blame_topology(const CheckContext& context, const Driver& driver, const Verdict& verdict) {
    const auto& hardware = context.facts.hardware;
    const auto is_left_out = [&hardware](const Gpu& gpu) {
        return is_left_out_of_kfd(gpu, hardware);
    };
    const auto card = std::ranges::find_if(hardware.pci, is_left_out);
    const bool has_no_gpu =
        std::ranges::all_of(hardware.kfd_devices, [](auto id) { return id == 0; });
    if (!verdict.fault || !driver.candidate.name.ends_with("libamdocl64.so") ||
        card == hardware.pci.end() || !has_no_gpu)
        return std::nullopt;
    return Finding{
        Id::gpu_uncovered,
        Severity::error,
        title_of(driver.candidate) +
            " fails, probably because the kernel has left the GPU out of the KFD topology",
        {describe(*card), symptom_of(verdict)},
        context.fixes.with_advice(install_driver_for(context, *card),
                                  "`dmesg | grep kfd` says why it was left out")};
}

/// Under WSL, a part of the GPU's driver is mounted from the Windows host.
Cause blame_windows(const CheckContext& context, const Driver& driver, const Verdict& verdict) {
    const auto file = std::ranges::find_if(verdict.failed_files, [](const auto& failed) {
        return failed.path.starts_with("/usr/lib/wsl/drivers/");
    });
    const bool has_file = file != verdict.failed_files.end();
    if (!context.facts.system.is_wsl ||
        (!has_file && !text::contains_ignoring_case(verdict.output, "wddm")))
        return std::nullopt;
    Finding finding{Id::kernel_module,
                    Severity::error,
                    title_of(driver.candidate) +
                        " fails, probably because the GPU's driver in Windows does not fit it",
                    {describe_origin(driver.candidate), symptom_of(verdict)},
                    "update the GPU's driver in Windows, and run `wsl --shutdown` there"};
    if (has_file && context.deployment.is_container())
        finding.fix = context.deployment.pass_nodes({"/dev/dxg"});
    add_observations(finding.evidence, context, driver, verdict);
    return finding;
}

/// Drivers try to load many optional libraries, so a failed dlopen() alone is not evidence.
bool is_probably_needed(const LinkProblem& link, const Verdict& verdict) {
    if (link.chain.empty() || std::ranges::any_of(link.chain, is_optional_library)) return false;
    const auto& name = link.chain.back();
    return !link.is_doubtful || is_essential_library(name) ||
           text::contains(verdict.output + verdict.build_log, os::posix_paths.file_name(name));
}

}  // namespace

Cause proven_cause(const CheckContext& context, const Driver& driver) {
    const Verdict& verdict = driver.primary_verdict();
    auto cause = blame_links(context, driver, verdict, [](const LinkProblem& link) {
        return !link.at_run_time || link.is_proven;
    });
    if (!cause) cause = proven_limit(context, driver);
    if (!cause) cause = blame_folder(context, driver);
    if (!cause && context.is_linux()) cause = blame_strays(context, driver);
    return cause;
}

Cause likely_cause(const CheckContext& context, const Driver& driver, const Verdict& verdict) {
    // Resource limits are checked first, as they make files and libraries fail to open.
    auto cause = likely_limit(context, driver, verdict);
    if (cause || driver.is_flaky || verdict.has_hung()) return cause;
    if (verdict.fault) cause = blame_node(context, verdict);
    if (!cause) cause = blame_windows(context, driver, verdict);
    if (!cause) cause = blame_topology(context, driver, verdict);
    if (!cause) {
        cause = blame_links(context, driver, verdict, [&verdict](const LinkProblem& link) {
            return is_probably_needed(link, verdict);
        });
    }
    // GPU drivers list their devices without a cache.
    if (!cause && (verdict.fault || !needs_hardware(driver.candidate)))
        cause = blame_disk(context, driver, verdict);
    return cause;
}

Finding crash_or_hang_finding(const CheckContext& context, const Driver& driver,
                              const discovery::Fault& fault, const Verdict& verdict) {
    const bool hung = fault.kind == discovery::Fault::Kind::hung;
    Finding finding{hung ? Id::driver_hang : Id::driver_crash,
                    Severity::error,
                    fmt::format("{} {}", title_of(driver.candidate), describe(fault)),
                    {describe_origin(driver.candidate),
                     fmt::format("stage: {}; the cause is unknown", name_of(fault.stage))},
                    disable_or_repair(context, driver, "until an update of the driver cures it")};
    if (hung) {
        finding.fix = context.fixes.with_advice(
            finding.fix, "if it is merely slow, raise ANYCL_PROBE_TIMEOUT instead");
    }
    add_observations(finding.evidence, context, driver, verdict);
    return finding;
}

}  // namespace anycl::doctor
