// The half of the doctor that thinks: from facts to findings, touching nothing else.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "doctor/facts.hpp"

namespace anycl::doctor {

enum class Id {
#define ANYCL_FINDING(enumerator, name) enumerator,
#include "doctor/findings.def"
};

enum class Severity {
    /// A device or the named program cannot work.
    error,
    /// anycl repairs it and other loaders do not, or it is a risk.
    warning,
    note,
};

std::string_view name_of(Id id);
std::string_view name_of(Severity severity);

/// One root cause. Its text is raw: a renderer must make it printable.
struct Finding {
    Id id = Id::no_driver;
    Severity severity = Severity::error;
    std::string summary;
    Strings evidence;
    /// Never empty for an error or a warning.
    std::string fix;
    /// Whether, as a note, it is worth showing unasked.
    bool is_shown_by_default = false;
};

struct DeviceResult {
    discovery::DeviceListing listing;
    std::string platform;
    std::string platform_version;
    std::string driver;
    /// What selects it in ANYCL_DEVICES.
    std::size_t index = 0;
    bool works = false;
    /// "built and ran a kernel in 0.4 s", or what went wrong.
    std::string outcome;
    std::optional<SelftestReport> selftest;
};

struct Report {
    /// Of the anycl that gathered the facts.
    std::string anycl_version;
    /// In the order in which programs see them.
    std::vector<DeviceResult> devices;
    /// Hardware that no platform offers, for a reason that is an error.
    std::size_t missing_devices = 0;
    /// The gravest first.
    std::vector<Finding> findings;

    bool ok() const;
};

Report diagnose(const Facts& facts);

/// The finding's section of docs/findings.md, without its heading.
std::string explain(Id id);

}  // namespace anycl::doctor
