// Reports on drivers that are no ICDs. A program gets either one of them or the ICDs, and only from
// anycl's loader or by linking to the driver itself.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

const std::optional<Loader>& examined_loader(const Facts& facts) {
    return facts.program ? facts.program->loader : facts.usual_loader;
}

/// Returns the selector for the device of that index. A name is safer than the index, which means
/// another device once the drivers change, as they do outside a conda environment.
std::string selector_of(const CheckContext& context, std::size_t index) {
    std::vector<discovery::Candidate> candidates;
    for (const Driver& driver : context.facts.drivers) candidates.push_back(driver.candidate);
    auto settings = context.settings;
    settings.devices = "pocl";
    const auto chosen = discovery::arrange(candidates, settings);
    const bool is_exact = chosen.platforms.size() == 1 && chosen.set_aside.empty() &&
                          chosen.platforms.front().devices.size() == 1 &&
                          chosen.platforms.front().devices.front().index == index;
    return is_exact ? settings.devices : std::to_string(index);
}

void note_direct_driver(CheckContext& context, const discovery::Candidate& driver) {
    const auto& loader = examined_loader(context.facts);
    // Programs need no loader for a driver that they are linked to.
    const bool is_linked = is_apples(driver) || (loader && loader->is_driver);
    context.add(
        {Id::driver_direct,
         Severity::note,
         title_of(driver) + " is no ICD: anycl calls it directly, and other loaders cannot use it",
         {describe_origin(driver), "it is a direct driver, which exports OpenCL's functions"},
         is_linked ? "" : with_choice_of(context, driver, context.fixes.anycl("run -- PROGRAM")),
         !is_linked});
}

void note_set_aside(CheckContext& context, const discovery::Arrangement::Platform& platform) {
    const auto& driver = context.facts.drivers[platform.candidate].candidate;
    const DeviceResult* device = context.working_device_of(driver);
    // A broken device has an error of its own, and should not be chosen.
    if (!device || platform.devices.empty()) return;
    const auto index = std::max(device->index, platform.devices.front().index);
    context.add(
        {Id::device_set_aside,
         Severity::note,
         fmt::format("programs get {} only if {} chooses it",
                     device_names({driver.listing[platform.position]}),
                     discovery::variable::devices),
         {"a direct driver cannot share a process with another driver",
          "so a program gets either that or " + context.report.devices.front().listing.name},
         run_on_device(context, index),
         true});
}

}  // namespace

std::string run_on_device(const CheckContext& context, std::size_t index) {
    return context.fixes.with_advice(
        context.fixes.anycl(fmt::format("run --device {} -- PROGRAM", selector_of(context, index))),
        "choose it for one command at a time, as that hides the other devices");
}

std::string with_choice_of(const CheckContext& context, const discovery::Candidate& driver,
                           const std::string& fix) {
    const DeviceResult* device = context.working_device_of(driver);
    constexpr std::string_view run = " run ";
    const auto at = fix.find(text::concat(run, "-- "));
    if (!device || !device->is_set_aside || at == std::string::npos) return fix;
    return std::string(fix).insert(
        at + run.size(), fmt::format("--device {} ", selector_of(context, device->index)));
}

void check_direct_drivers(CheckContext& context) {
    for (const Driver& driver : context.facts.drivers) {
        if (driver.candidate.is_kept() && driver.is_direct())
            note_direct_driver(context, driver.candidate);
    }
    for (const auto& platform : context.arrangement.set_aside) note_set_aside(context, platform);
}

/// Vendors of phone and board GPUs ship their driver under the loader's file name.
void check_driver_named_as_loader(CheckContext& context) {
    const auto& loader = examined_loader(context.facts);
    if (!context.is_linux() || !loader || loader->is_driver || loader->verdict.fault) return;
    const auto devices = devices_of(loader->verdict.listing);
    const auto is_offered = [&context](const auto& device) {
        return std::ranges::any_of(context.facts.drivers, [&device](const Driver& driver) {
            return is_among(device, devices_of(driver.alone.listing));
        });
    };
    if (!loader->folders.empty() || !loader->variables.empty() ||
        std::ranges::all_of(devices, is_offered))
        return;
    auto libraries = context.facts.system.entries_of(discovery::variable::filenames);
    libraries.push_back(loader->path);
    context.add({Id::driver_unregistered,
                 context.has_listed_device() ? Severity::warning : Severity::error,
                 loader->path + " is a driver under the loader's name",
                 {"it offers " + device_names(loader->verdict.listing),
                  "a program that brings its own loader, as wheels and anycl do, does not see it"},
                 context.fixes.with_advice(context.fixes.set({{discovery::variable::filenames,
                                                               text::join(libraries, ":")}}),
                                           "anycl then uses it, and so does any program under `" +
                                               context.fixes.anycl("run") + '`')});
    context.has_unknown_driver = true;
    context.gpus_without_finding = gpus_not_among(context.gpus_without_finding, devices);
}

}  // namespace anycl::doctor
