#include "doctor/facts.hpp"

#include <algorithm>

#include "discovery/names.hpp"
#include "discovery/sources.hpp"

namespace anycl::doctor {

std::string System::variable(const std::string& name) const {
    const auto found = variables.find(name);
    return found == variables.end() ? std::string() : found->second;
}

Strings System::entries_of(const std::string& name) const {
    return paths().split_list(variable(name));
}

bool System::is_named_by_variable(const discovery::Candidate& driver) const {
    using discovery::Origin;
    return (driver.origin == Origin::variable || driver.origin == Origin::system) &&
           !paths().is_absolute(driver.source);
}

const DeviceNode* Hardware::find_node(std::string_view path) const {
    const auto found = std::ranges::find(nodes, path, &DeviceNode::path);
    return found == nodes.end() ? nullptr : &*found;
}

std::size_t SelftestReport::count(CheckResult::Outcome outcome) const {
    return std::ranges::count(checks, outcome, &CheckResult::outcome);
}

std::size_t SelftestReport::failures() const {
    return std::ranges::count_if(checks, &CheckResult::has_failed);
}

std::size_t Driver::position_of(std::size_t platform, std::size_t device) const {
    for (std::size_t i = 0; i < platform; ++i) device += candidate.listing[i].devices.size();
    return device;
}

const Workaround* Driver::find(Workaround::Kind kind) const {
    const auto found = std::ranges::find(workarounds, kind, &Workaround::kind);
    return found == workarounds.end() ? nullptr : &*found;
}

bool Driver::is_direct() const {
    const auto is_direct = &discovery::PlatformListing::is_direct;
    return discovery::is_apple_framework(candidate.library) ||
           std::ranges::any_of(candidate.listing, is_direct) ||
           std::ranges::any_of(alone.listing, is_direct);
}

std::optional<std::size_t> Driver::broken_device() const {
    for (std::size_t i = 0; i < devices.size(); ++i) {
        if (devices[i].fault) return i;
    }
    return std::nullopt;
}

const discovery::Verdict& Driver::primary_verdict() const {
    const auto device = broken_device();
    return device ? devices[*device] : alone;
}

std::size_t Driver::working_devices() const {
    return std::ranges::count_if(devices, &discovery::Verdict::has_passed);
}

bool Program::uses_framework() const {
    return loader && loader->path == discovery::apple_framework;
}

std::vector<discovery::Candidate> candidates_of(const std::vector<Driver>& drivers) {
    std::vector<discovery::Candidate> candidates;
    candidates.reserve(drivers.size());
    for (const Driver& driver : drivers) candidates.push_back(driver.candidate);
    return candidates;
}

Strings useful_libraries(const std::vector<Driver>& drivers, const discovery::Candidate& except) {
    Strings libraries;
    for (const Driver& driver : drivers) {
        const auto& candidate = driver.candidate;
        if (candidate.is_kept() && !driver.devices.empty() && candidate.library != except.library)
            libraries.push_back(candidate.library);
    }
    return libraries;
}

std::string_view name_of(CheckResult::Outcome outcome) {
    return discovery::name_in({"not-run", "passed", "wrong-result", "error", "crashed", "hung"},
                              outcome);
}

std::string_view name_of(LinkProblem::Kind kind) {
    return discovery::name_in({"missing-library", "foreign-library", "damaged-library",
                               "missing-version", "missing-symbol"},
                              kind);
}

std::string_view name_of(Workaround::Kind kind) {
    return discovery::name_in({"opt-in", "unhide", "fresh-folder", "usual-path", "lifted-limits",
                               "own-libraries", "supplied-library", "named-sdk"},
                              kind);
}

}  // namespace anycl::doctor
