// A driver scenario in two lines:
//
//     Machine machine;
//     machine.add("old", MockDriver().version(1, 1).without("clRetainDevice"));
#pragma once

#include <string>
#include <vector>

#include "support/sandbox.hpp"

namespace anycl::test {

/// By default the mock has OpenCL 3.0, one platform, one discrete GPU named after the driver's
/// file, and a table that ends at an unreadable page. It runs anycl's test kernel, and records
/// every other call.
class MockDriver {
public:
    MockDriver& name(const std::string& platform) { return set("name", platform); }
    MockDriver& version(int major, int minor);
    MockDriver& extensions(const std::string& list) { return set("extensions", list); }
    /// `type` is gpu, igpu, cpu or accelerator.
    MockDriver& device(const std::string& type, const std::string& name,
                       const std::string& pci = "");
    MockDriver& no_devices() { return set("no-devices"); }
    MockDriver& no_platform() { return set("no-platform"); }
    /// The driver rejects CL_DEVICE_TYPE_CUSTOM as invalid.
    MockDriver& no_custom_type() { return set("no-custom-type"); }

    MockDriver& without(const std::string& function) { return set("without", function); }
    /// Other functions' addresses follow the table, in place of the unreadable page.
    MockDriver& neighbours_after_table() { return set("neighbours"); }
    /// Devices have a table of their own.
    MockDriver& separate_device_table() { return set("device-table"); }
    MockDriver& icd2() { return set("icd2"); }

    /// `stage` is load, list, context, build, run, exit, or profile for the query of a device's
    /// profile, which the probe helper never makes. `how` is crash, abort, exit, hang, throw, or
    /// error for a failing call. With `device`, only that device fails.
    MockDriver& fails(const std::string& stage, const std::string& how,
                      const std::string& device = "");
    /// Failures happen only while the file exists, or the variable is set.
    MockDriver& only_while_file(const std::string& path) { return set("while-file", path); }
    MockDriver& only_while_variable(const std::string& name) { return set("while-variable", name); }
    /// `kind` is null-platform, wild-platform, null-table, null-device, many-platforms,
    /// many-devices or one-tag.
    MockDriver& nonsense(const std::string& kind) { return set("nonsense", kind); }
    MockDriver& wrong_results() { return set("wrong-results"); }
    /// The driver's floating-point built-ins are too low by this many ulps.
    MockDriver& ulps_off(int ulps) { return set("ulps-off", std::to_string(ulps)); }
    MockDriver& embedded_profile() { return set("embedded"); }
    MockDriver& build_log(const std::string& log) { return set("build-log", log); }
    /// Aborts, as LLVM does, if another driver of this group has loaded.
    MockDriver& conflicts_within(const std::string& group) { return set("group", group); }

    // The driver has no device unless each of these needs is met.
    MockDriver& needs_variable(const std::string& name) { return set("needs-variable", name); }
    MockDriver& needs_library(const std::string& name) { return set("needs-library", name); }

    /// While it lists devices, the driver calls the loader from the same thread ("here") or a new
    /// one ("thread").
    MockDriver& calls_loader(const std::string& from) { return set("calls-loader", from); }
    MockDriver& takes_signals() { return set("takes-signals"); }
    /// Appends the name of each program that loads it to a file.
    MockDriver& traces_to(const std::string& path) { return set("trace", path); }
    /// While it loads, the driver creates the file `own` and waits until both files exist.
    MockDriver& meets(const std::string& own, const std::string& other);

    /// Writes the library, with its scenario appended, and returns its path.
    std::string write(const Sandbox& box, const std::string& name) const;

private:
    MockDriver& set(const std::string& key, const std::string& value = "1");

    std::string scenario_;
};

}  // namespace anycl::test
