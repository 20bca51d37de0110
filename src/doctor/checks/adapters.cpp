// Reports the problems that Windows' Device Manager records for a display adapter.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::uint32_t disabled_code = 22;

/// The codes are from Microsoft's "Device Manager error messages".
constexpr std::pair<std::uint32_t, std::string_view> problem_codes[] = {
    {10, "it cannot start"},
    {12, "it has too few resources, which Above 4G Decoding in the firmware may cure"},
    {28, "no driver is installed for it"},
    {31, "its driver does not load"},
    {39, "its driver is damaged or missing"},
    {43, "its driver has reported a failure"},
    {48, "its driver is blocked"},
    {52, "its driver's signature cannot be verified"}};

std::string meaning_of(std::uint32_t code) {
    const auto found =
        std::ranges::find(problem_codes, code, [](const auto& row) { return row.first; });
    return found == std::end(problem_codes) ? "" : text::concat(": ", found->second);
}

std::string install_driver_of(const CheckContext& context, const Gpu& device) {
    if (device.vendor == vendor::nvidia) return context.fixes.install(Package::nvidia);
    if (device.vendor == vendor::amd) return context.fixes.install(Package::amd);
    if (device.vendor == vendor::intel) return context.fixes.install(Package::intel);
    return "install the driver of this device's vendor";
}

}  // namespace

Obstacle adapter_obstacle(const CheckContext& context, const Gpu& device) {
    const auto& fixes = context.fixes;
    const auto finding = [&device](Id id, std::string_view state, std::string fix) {
        return Finding{id,
                       Severity::error,
                       fmt::format("the {} {}", kind_of(device), state),
                       {},
                       std::move(fix)};
    };
    if (device.problem == disabled_code) {
        return finding(Id::gpu_powered_off, "is disabled in Device Manager",
                       fixes.as_root("pnputil /enable-device " + fixes.quote(device.instance)));
    }
    if (device.needs_restart) {
        return finding(Id::kernel_module, "has a new driver that waits for a restart",
                       fixes.with_advice("shutdown /r /t 60", "save your work first"));
    }
    if (device.problem != 0) {
        return finding(Id::kernel_module,
                       fmt::format("has Device Manager's error code {}{}", device.problem,
                                   meaning_of(device.problem)),
                       install_driver_of(context, device));
    }
    if (text::lower(device.driver) != "basicdisplay") return std::nullopt;
    return finding(Id::kernel_module,
                   "runs on Microsoft's basic display driver, which has no OpenCL",
                   install_driver_of(context, device));
}

}  // namespace anycl::doctor
