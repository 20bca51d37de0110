// Formats the lines of evidence that findings share.
#include <algorithm>
#include <ranges>

#include "api/errors.hpp"
#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

constexpr std::size_t most_of_a_kind = 6;

void add_libraries(Strings& evidence, const Driver& driver) {
    for (const auto& [path, own_copy] : driver.strays | std::views::take(most_of_a_kind)) {
        evidence.push_back(fmt::format("it loads {}, from another prefix than its own{}", path,
                                       own_copy.empty() ? "" : ", in place of " + own_copy));
    }
    for (const LinkProblem& link : driver.links | std::views::take(most_of_a_kind)) {
        if (link.is_doubtful && !link.is_proven && !link.chain.empty())
            evidence.push_back("it looks for " + link.chain.back() + ", which may be optional");
    }
}

}  // namespace

std::string describe(const Gpu& device) {
    const auto driver =
        device.driver.empty() ? "no kernel driver" : "kernel driver " + device.driver;
    if (device.pci_class == 0) {
        return fmt::format("{} at {}{}, {}", kind_of(device),
                           device.address.empty() ? device.render_node : device.address,
                           device.compatible.empty() ? "" : " (" + device.compatible + ')', driver);
    }
    if (device.address.empty()) return kind_of(device) + ", not visible on the PCI bus";
    return fmt::format("{} at {} ({:04x}:{:04x}), {}",
                       device.name.empty() ? kind_of(device) : device.name, device.address,
                       device.vendor, device.device, driver);
}

std::string describe_origin(const discovery::Candidate& driver) {
    const auto& library = driver.library.empty() ? driver.name : driver.library;
    if (driver.source.empty()) return library + " (unregistered)";
    return library.empty() ? driver.source : fmt::format("{} → {}", driver.source, library);
}

std::string device_names(const discovery::Listing& listing) {
    Strings names;
    for (const auto& device : devices_of(listing)) {
        if (std::ranges::count(names, device.name) == 0) names.push_back(device.name);
    }
    return text::join(names, " and ");
}

std::string describe_fully(const discovery::Fault& fault) {
    return describe(fault) + (fault.code == 0 ? "" : " gives " + api::error_name(fault.code));
}

void add_last_lines(Strings& evidence, std::string_view label, const std::string& output) {
    constexpr std::ptrdiff_t most_lines = 5;
    constexpr std::size_t longest_line = 300;
    auto lines = text::split(output, "\r\n");
    lines.erase(lines.begin(), lines.end() - std::min(most_lines, std::ssize(lines)));
    for (const auto& line : lines)
        evidence.push_back(fmt::format("{}: {}", label, line.substr(0, longest_line)));
}

void add_observations(Strings& evidence, const CheckContext& context, const Driver& driver,
                      const discovery::Verdict& verdict) {
    if (!driver.version.empty()) evidence.push_back("its release is " + driver.version);
    if (driver.is_flaky) evidence.emplace_back("it worked on a later try, with nothing changed");
    evidence.insert(evidence.end(), verdict.listing_errors.begin(), verdict.listing_errors.end());
    for (const auto& [path, error] : verdict.failed_files)
        evidence.push_back(fmt::format("it could not open {}: {}", path, error));
    add_libraries(evidence, driver);
    for (const os::Limit& limit : context.facts.system.limits)
        evidence.push_back("it ran under a limit on " + describe(limit));
    add_last_lines(evidence, "last output", verdict.output);
}

}  // namespace anycl::doctor
