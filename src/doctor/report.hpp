// The doctor's second stage, which turns facts into findings and never touches the machine.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "doctor/facts.hpp"
#include "text/reports.hpp"

namespace anycl::doctor {

enum class Id {
#define ANYCL_FINDING(enumerator, name) enumerator,
#include "doctor/findings.def"
};

/// An error means that a device or the named program cannot work. A warning means that anycl works
/// around the problem and other loaders do not, or that it is only a risk.
using text::Severity;

std::string_view name_of(Id id);

/// One root cause. Its text is raw: a renderer must make it printable.
struct Finding {
    Id id = Id::no_driver;
    Severity severity = Severity::error;
    std::string summary;
    Strings evidence;
    /// The fix is never empty for an error or a warning.
    std::string fix;
    /// Whether a note is shown without --verbose.
    bool is_shown_by_default = false;
};

struct DeviceResult {
    discovery::DeviceListing listing;
    std::string platform;
    std::string platform_version;
    std::string driver;
    /// The index that selects the device in ANYCL_DEVICES.
    std::size_t index = 0;
    bool is_direct = false;
    /// Whether programs get the device only if ANYCL_DEVICES chooses it, as a direct driver cannot
    /// share a process with another.
    bool is_set_aside = false;
    bool works = false;
    /// Text such as "built and ran a kernel in 0.4 s", or a description of the failure.
    std::string outcome;
    std::optional<SelftestReport> selftest;
};

struct Report {
    /// The version of the anycl that gathered the facts.
    std::string anycl_version;
    /// The devices, in the order in which programs see them, and then those that are set aside.
    std::vector<DeviceResult> devices;
    /// The number of devices that no platform offers because of an error.
    std::size_t missing_devices = 0;
    /// The findings, the most severe first.
    std::vector<Finding> findings;

    bool ok() const;
};

Report diagnose(const Facts& facts);

/// Returns the section of docs/findings.md for the id of any command's finding, without its
/// heading.
std::string explain(std::string_view id);
inline std::string explain(Id id) { return explain(name_of(id)); }

}  // namespace anycl::doctor
