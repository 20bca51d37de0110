// Reports where the system's loader falls short of anycl's.
#include <algorithm>

#include "api/version.hpp"
#include "discovery/installation.hpp"
#include "discovery/windows_sources.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;

std::string any_program_under_anycl(const CheckContext& context) {
    return context.fixes.anycl("run -- PROGRAM");
}

bool lists(const discovery::Listing& listing, const discovery::DeviceListing& device) {
    return is_among(device, devices_of(listing));
}

void check_loader_version(CheckContext& context, const Loader& loader) {
    const auto version = api::Version::parse(loader.version);
    if (!version || (*version >= api::Version{1, 2} && loader.newer_copy.empty())) return;
    Finding finding{
        Id::loader_outdated,
        Severity::warning,
        fmt::format("programs get {}, which stops at OpenCL {}", loader.path, loader.version),
        {"that loader wins: " + loader.how,
         "a program that imports a later function does not start; --for PROGRAM tells which"},
        any_program_under_anycl(context)};
    if (!loader.newer_copy.empty()) {
        finding.evidence.push_back(loader.newer_copy + " is newer, and is shadowed");
        finding.fix = context.is_windows()
                          ? context.fixes.with_advice(context.fixes.anycl("doctor --for PROGRAM"),
                                                      "gives the command for that program")
                          : context.fixes.with_advice(
                                context.deployment.prepend("LD_PRELOAD", loader.newer_copy),
                                "or: " + finding.fix);
    }
    context.add(std::move(finding));
}

/// No program is known to need the missed drivers, so the note is shown by default only if the
/// loader lists no device.
void check_missed(CheckContext& context, const Loader& loader) {
    for (const Driver* driver : missed_by(loader, context.facts)) {
        const auto reason = why_unseen(context.facts.system, loader, *driver);
        // A direct driver has a note of its own.
        if (reason.empty() || driver->is_direct()) continue;
        context.add({Id::loader_looks_elsewhere,
                     Severity::note,
                     fmt::format("the loader {} misses drivers: {}", loader.path, reason),
                     {describe_origin(driver->candidate)},
                     with_choice_of(context, driver->candidate, any_program_under_anycl(context)),
                     devices_of(loader.verdict.listing).empty()});
    }
}

std::string why_unseen_on_windows(const System& system, const Loader& loader,
                                  const Candidate& driver) {
    const auto reads = [&loader](std::string_view location) {
        return std::ranges::count(loader.folders, location) > 0;
    };
    switch (driver.origin) {
        case discovery::Origin::registry: return {};
        case discovery::Origin::package:
            return reads(discovery::mapping_layers_package) ? "" : "it does not know app packages";
        case discovery::Origin::adapter:
            if (!reads(discovery::adapter_value)) {
                return "it reads only the Vendors key, while drivers have registered with their "
                       "display adapter since Windows 10 version 1709";
            }
            if (!text::contains(driver.source, discovery::list_mark)) return {};
            return "it probably takes only a REG_SZ from a display adapter, and not a REG_MULTI_SZ";
        default: break;
    }
    if (!system.is_named_by_variable(driver))
        return "it does not read " + os::windows_paths.parent(driver.source);
    // On Windows, OCL_ICD_FILENAMES is the Khronos loader's only variable for drivers.
    const bool obeys = driver.source == discovery::variable::filenames &&
                       std::ranges::count(loader.variables, driver.source) > 0;
    return obeys ? "" : "it ignores " + driver.source;
}

}  // namespace

void check_order(CheckContext& context, const Loader& loader, const std::string& fix) {
    const auto listed = devices_of(loader.verdict.listing);
    if (listed.empty() || listed.front().type != discovery::DeviceType::cpu ||
        context.has(Id::default_device) || !context.settings.devices.empty())
        return;
    for (const DeviceResult& device : context.report.devices) {
        if (!device.works || device.is_set_aside ||
            device.listing.type != discovery::DeviceType::gpu ||
            !lists(loader.verdict.listing, device.listing))
            continue;
        context.add({Id::default_device,
                     Severity::warning,
                     fmt::format("the loader {} puts a CPU first, {}, while {} works", loader.path,
                                 listed.front().name, device.listing.name),
                     {"many programs take device 0 of platform 0 without looking",
                      "anycl's loader puts GPUs first"},
                     fix});
        return;
    }
}

std::vector<const Driver*> missed_by(const Loader& loader, const Facts& facts) {
    const auto is_seen = [&loader](const auto& device) {
        return lists(loader.verdict.listing, device);
    };
    const bool has_gpu =
        std::ranges::count(devices_of(loader.verdict.listing), discovery::DeviceType::gpu,
                           &discovery::DeviceListing::type) > 0;
    std::vector<const Driver*> missed;
    for (const Driver& driver : facts.drivers) {
        // Microsoft's mapping layer only duplicates GPUs that native drivers support better.
        if (has_gpu && driver.candidate.origin == discovery::Origin::package) continue;
        const auto devices = devices_of(driver.candidate.listing);
        if (driver.candidate.is_kept() && !devices.empty() &&
            std::ranges::none_of(devices, is_seen))
            missed.push_back(&driver);
    }
    return missed;
}

std::string why_unseen(const System& system, const Loader& loader, const Driver& missed) {
    const Candidate& driver = missed.candidate;
    if (loader.is_driver) return "it is a driver itself, and loads no others";
    if (missed.is_direct()) return "it takes only ICDs, and not a direct driver";
    if (!driver.is_registered()) return {};
    if (os::is_windows(system.kind)) return why_unseen_on_windows(system, loader, driver);
    const auto paths = system.paths();
    const auto knows = [&loader](const std::string& variable) {
        return std::ranges::count(loader.variables, variable) > 0;
    };
    const auto vendors = system.variable(discovery::variable::vendors);
    if (!paths.is_absolute(driver.source) && !knows(driver.source))
        return "it ignores " + driver.source;
    for (const std::string variable :
         {discovery::variable::vendors, discovery::variable::vendor_path}) {
        const auto value = system.variable(variable);
        if (value.empty()) continue;
        if (!knows(variable)) return "it ignores " + variable;
        if (text::contains(value, system.list_separator()))
            return fmt::format("it takes {} for one folder, not a list", variable);
        // Only ocl-icd reads OPENCL_VENDOR_PATH, and only ocl-icd accepts a file in
        // OCL_ICD_VENDORS.
        const bool names_a_file =
            paths.file_name(value) == paths.file_name(driver.source) || value == driver.name;
        if (names_a_file && !knows(discovery::variable::vendor_path))
            return fmt::format("it takes {} for a folder, not a file", variable);
        if (driver.origin == discovery::Origin::variable ||
            driver.origin == discovery::Origin::system)
            return {};
    }
    if (vendors.empty() && system.variables.contains(discovery::variable::vendors) &&
        !knows(discovery::variable::vendor_path)) {
        return fmt::format("it takes the empty {} for a folder", discovery::variable::vendors);
    }
    const auto folder = paths.parent(driver.source);
    const auto is_it = [&](const std::string& own) {
        return paths.join(own, "") == paths.join(folder, "");
    };
    if (!paths.is_absolute(driver.source) || std::ranges::any_of(loader.folders, is_it)) return {};
    return loader.folders.empty()
               ? "it does not read " + folder
               : fmt::format("it reads {}, not {}", text::join(loader.folders, " and "), folder);
}

void check_usual_loader(CheckContext& context) {
    // On a Mac, most programs are linked to the framework.
    if (context.is_macos()) return;
    if (!context.facts.system.has_system_loader) {
        context.add({Id::loader_missing,
                     Severity::note,
                     fmt::format("there is no {}, so OpenCL programs start only under `anycl run`",
                                 discovery::loader_file_on(context.facts.system.kind)),
                     {},
                     context.fixes.install(Package::loader)});
    }
    if (!context.facts.usual_loader) return;
    const Loader& loader = *context.facts.usual_loader;
    check_loader_version(context, loader);
    if (!loader.verdict.probed || context.has(Id::loader_outdated)) return;
    if (!loader.verdict.fault) {
        check_missed(context, loader);
        check_order(context, loader, any_program_under_anycl(context));
    } else if (context.report.ok()) {
        Strings evidence;
        add_last_lines(evidence, "last output", loader.verdict.output);
        evidence.emplace_back("the same drivers work under anycl's loader");
        context.add(
            {Id::program_loader, Severity::warning,
             fmt::format("programs get {}, which {}", loader.path, describe(*loader.verdict.fault)),
             std::move(evidence),
             context.fixes.with_advice(any_program_under_anycl(context), "or update that loader")});
    }
}

}  // namespace anycl::doctor
