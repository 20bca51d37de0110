// Fixes that several checks share. None of them disables the only driver or device.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// Returns a workaround with which another driver has run the test kernel on a GPU of the same
/// vendor.
const Workaround* proven_substitute(const CheckContext& context, const Driver& driver) {
    const auto own = devices_of(driver.alone.listing);
    const auto is_of_same_vendor = [&own](const discovery::DeviceListing& device) {
        return is_hardware(device) && std::ranges::any_of(own, [&device](const auto& other) {
                   return is_hardware(other) && vendor_of(other) == vendor_of(device);
               });
    };
    for (const Driver& other : context.facts.drivers) {
        const Workaround* workaround = other.find(Workaround::Kind::opt_in);
        if (&other != &driver && workaround && !workaround->fault &&
            std::ranges::any_of(devices_of(workaround->listing), is_of_same_vendor))
            return workaround;
    }
    return nullptr;
}

std::string repair(const CheckContext& context, const Driver& driver) {
    const auto& fixes = context.fixes;
    if (const Workaround* workaround = proven_substitute(context, driver)) {
        return fixes.with_advice(
            fixes.set({{workaround->variable, workaround->value}}),
            "another driver then runs kernels on " + device_names(workaround->listing));
    }
    if (const auto reinstall = fixes.reinstall(driver.candidate); !reinstall.empty())
        return fixes.with_advice(reinstall, "or try another release");
    auto words = "reinstall or update the driver of " + fixes.quote(driver.candidate.label());
    if (is_apples(driver.candidate)) words = "update macOS, of which Apple's OpenCL is a part";
    if (context.has_working_device()) return words;
    return fixes.with_advice(install_pocl(context), "then " + words);
}

}  // namespace

std::string install_pocl(const CheckContext& context) {
    return context.fixes.with_advice(context.fixes.install(Package::pocl),
                                     "PoCL runs kernels on the CPU");
}

std::string disable_or_repair(const CheckContext& context, const Driver& driver,
                              std::string_view advice) {
    if (!context.can_spare(driver)) return repair(context, driver);
    return context.fixes.with_advice(context.fixes.disable(driver.candidate), advice);
}

std::string avoid_or_repair(const CheckContext& context, const Driver& driver,
                            const discovery::DeviceListing& device, std::string_view advice) {
    const auto& fixes = context.fixes;
    const auto name = device.name.substr(0, device.name.find_first_of(",:"));
    // ANYCL_DEVICES matches a part of the name, so it also excludes a second card of the same
    // model.
    const bool leaves_one = std::ranges::any_of(context.report.devices, [&name](const auto& other) {
        return other.works && !text::contains_ignoring_case(other.listing.name, name);
    });
    const auto fix = leaves_one ? fixes.set({{discovery::variable::devices, '!' + name}})
                                : repair(context, driver);
    return fixes.with_advice(fix, advice);
}

std::string reload_nvidia_uvm(const CheckContext& context) {
    return context.fixes.with_advice(
        context.deployment.on_host({"modprobe -r nvidia_uvm", "modprobe nvidia_uvm"}),
        context.facts.hardware.has_suspended
            ? "this machine has been suspended, which nvidia_uvm often does not survive"
            : "or reboot; dmesg may say what went wrong");
}

}  // namespace anycl::doctor
