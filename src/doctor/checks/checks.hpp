// Declares the checks, which turn facts into findings, and the helpers that they share.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "discovery/arrangement.hpp"
#include "doctor/fix_builder.hpp"
#include "doctor/linux_deployment.hpp"
#include "doctor/linux_packages.hpp"
#include "doctor/report.hpp"
#include "doctor/vendors.hpp"

namespace anycl::doctor {

/// The state that all checks share: the facts, what follows from them directly, and the findings so
/// far.
class CheckContext {
public:
    explicit CheckContext(const Facts& known);

    /// Adds a finding. Findings with the same id and summary have one cause, and are merged.
    void add(Finding finding);
    bool has(Id id) const;

    /// `device` must be one of `report.devices`.
    const Driver& driver_of(const DeviceResult& device) const;
    /// Returns the driver's first device that works, or null if it has none in the report.
    const DeviceResult* working_device_of(const discovery::Candidate& driver) const;
    bool has_working_device() const;
    /// Returns whether any driver lists a device, hidden or not.
    bool has_listed_device() const;
    /// Returns whether there is hardware that this driver might support and that no platform
    /// offers.
    bool lacks_hardware_for(const Driver& driver) const;
    /// Returns whether the driver is for hardware that is absent, or that a platform already
    /// offers.
    bool is_unneeded(const Driver& driver) const;
    bool is_only_driver_of_a_gpu(const Driver& driver) const;
    /// Returns whether, without this driver, the machine keeps a working device and each GPU a
    /// driver.
    bool can_spare(const Driver& driver) const;

    /// Records that a finding explains the absence of the driver's devices.
    void account_for(const Driver& driver);
    bool is_accounted_for(const Driver& driver) const {
        return accounted_drivers_.contains(&driver);
    }

    bool is_linux() const { return os::is_linux(facts.system.kind); }
    bool is_macos() const { return os::is_macos(facts.system.kind); }
    bool is_windows() const { return os::is_windows(facts.system.kind); }

    const Facts& facts;
    os::PathRules paths;
    std::unique_ptr<FixBuilder> fix_builder;
    const FixBuilder& fixes;
    // Only the checks that are specific to Linux use these two.
    LinuxDeployment deployment;
    LinuxPackages packages;
    discovery::Settings settings;
    discovery::Arrangement arrangement;
    /// The GPUs and accelerators that no platform offers, and whose absence no finding explains
    /// yet. A check removes those that its finding explains.
    std::vector<Gpu> gpus_without_finding;
    /// Vendors whose hardware no driver can reach. `vendor::unknown` stands for a device node of an
    /// unknown vendor.
    std::set<std::uint32_t> blocked_vendors;
    /// Whether the loader that programs get is a driver itself, and anycl does not use it.
    bool has_unknown_driver = false;
    Report report;

private:
    /// All GPUs and accelerators that no platform offers, whether or not a finding explains them.
    std::vector<Gpu> gpus_without_platform_;
    std::set<const Driver*> accounted_drivers_;
};

/// Reports variables that have invalid values or that hide devices.
void check_settings(CheckContext& context);
/// Reports variables that an elevated Windows process ignores.
void check_elevation(CheckContext& context);
/// Reports a --pid process that the doctor could not impersonate.
void check_unexamined(CheckContext& context);
/// Reports problems with a GPU's power, kernel module, device nodes or services, and on Windows
/// those that Device Manager records.
void check_obstacles(CheckContext& context);
/// Reports broken manifests, registry values and library files.
void check_registration(CheckContext& context, const Driver& driver);
/// Reports a driver that fails to load or to list its devices.
void check_start(CheckContext& context, const Driver& driver);
/// Reports devices that fail the test kernel, and a driver that crashes or hangs at exit.
void check_devices(CheckContext& context, const Driver& driver);
/// Reports a driver that fails only when other drivers are loaded too.
void check_conflicts(CheckContext& context, const Driver& driver);
/// Reports the failures of the array engine's checks, if --thorough ran them.
void check_selftests(CheckContext& context);
void check_duplicates(CheckContext& context);
/// Reports the missing drivers and devices that no earlier check has explained.
void check_absences(CheckContext& context);
/// Reports a GPU that no platform offers, though nothing is broken.
void check_gpu_without_platform(CheckContext& context, const Gpu& device);
void check_default_device(CheckContext& context);
/// Notes the direct drivers, and the devices that are set aside because of one.
void check_direct_drivers(CheckContext& context);
/// Reports a libOpenCL that is a driver itself, and that anycl does not know.
void check_driver_named_as_loader(CheckContext& context);
/// Reports a doctor that runs under Rosetta, and notes the limits of Apple's OpenCL.
void check_mac(CheckContext& context);
/// Checks the program or process that --for or --pid names.
void check_program(CheckContext& context, const Program& program);
/// Checks the loader that most programs get. It runs if no program was named.
void check_usual_loader(CheckContext& context);

/// The finding for a problem that keeps every driver from reaching a GPU, if there is one.
using Obstacle = std::optional<Finding>;
Obstacle node_obstacle(const CheckContext& context, const Gpu& device);
Obstacle adapter_obstacle(const CheckContext& context, const Gpu& device);
/// Returns the finding for a device node that cannot be opened.
Finding node_finding(const CheckContext& context, const DeviceNode& node);
/// Reports inaccessible device nodes that belong to no known GPU, and nodes that only root can
/// create.
void check_stray_nodes(CheckContext& context);
bool has_module(const Hardware& hardware, std::string_view name);
bool has_driver_of(const Facts& facts, std::uint32_t vendor_id);

/// Checks the loader that the program gets, or reports that it has none.
void check_loader_of(CheckContext& context, const Program& program);
/// Reports a loader that lists a CPU before a GPU that works.
void check_order(CheckContext& context, const Loader& loader, const std::string& fix);
bool concerns_loader(const LinkProblem& link);
/// Returns a fix that installs the package's build for the program's architecture.
std::string install_for(const CheckContext& context, const Program& program, Package package);

/// Reports the faults that a program has only on a Mac. Returns whether one of them keeps it from
/// starting, so that nothing more need be said.
bool check_mac_program(CheckContext& context, const Program& program);
/// Returns the fix for a program whose loader dyld does not find.
std::string supply_mac_loader(const CheckContext& context, const Program& program);
/// Adapts the finding for a driver of another architecture than the doctor's.
void explain_mac_architecture(Finding& finding, const CheckContext& context, const Driver& driver);
/// Returns the finding for a PoCL that cannot link kernels for lack of Apple's linker or SDK.
std::optional<Finding> blame_sdk(const CheckContext& context, const Driver& driver,
                                 const discovery::Verdict& verdict);

/// Returns the fix that gives one command the device of that index, and no other.
std::string run_on_device(const CheckContext& context, std::size_t index);
/// Adds to a fix that uses anycl's loader how to choose the driver, if it is set aside.
std::string with_choice_of(const CheckContext& context, const discovery::Candidate& driver,
                           const std::string& fix);
/// Returns the drivers that anycl keeps, and of whose devices another loader lists none.
std::vector<const Driver*> missed_by(const Loader& loader, const Facts& facts);
/// Returns why a loader misses a driver, or "" if it should find it or nothing registers it.
std::string why_unseen(const System& system, const Loader& loader, const Driver& missed);

/// Returns the GPUs and accelerators that could run OpenCL, on any bus.
std::vector<Gpu> compute_hardware(const Hardware& hardware);
/// Pairs each OpenCL device with a piece of hardware, and returns the hardware that is left over.
std::vector<Gpu> gpus_not_among(std::vector<Gpu> hardware,
                                std::vector<discovery::DeviceListing> devices);
/// Returns false for a CPU, and for a software device that calls itself a GPU.
bool is_hardware(const discovery::DeviceListing& device);

/// Returns text such as "NVIDIA GPU at 0000:01:00.0 (10de:2330), kernel driver nvidia".
std::string describe(const Gpu& device);
/// Returns the driver's source and library: "/etc/OpenCL/vendors/a.icd → /usr/lib/liba.so".
std::string describe_origin(const discovery::Candidate& driver);
/// Returns the distinct names of the devices, joined by "and".
std::string device_names(const discovery::Listing& listing);
/// Adds the last few lines of a driver's output or log, each under a label.
void add_last_lines(Strings& evidence, std::string_view label, const std::string& output);
/// Adds the evidence about a failing driver: its release, the files that it could not open, its
/// stray libraries, its resource limits and its last output.
void add_observations(Strings& evidence, const CheckContext& context, const Driver& driver,
                      const discovery::Verdict& verdict);
/// Returns text such as "address space, 322 MiB (ulimit -v)".
std::string describe(const os::Limit& limit);
/// Returns discovery::describe() of the fault, followed by the name of its OpenCL error code.
std::string describe_fully(const discovery::Fault& fault);

/// Returns text such as "passed 30 of 31 checks in 41 s; 1 not run".
std::string summary_of(const SelftestReport& selftest);

/// Returns "no manifest names it", or its counterpart for the Windows registry.
std::string_view lack_of_registration(const CheckContext& context);

/// Returns a fix that hides the device if another works, and otherwise repairs its driver.
std::string avoid_or_repair(const CheckContext& context, const Driver& driver,
                            const discovery::DeviceListing& device, std::string_view advice);
/// Returns a fix that disables the driver if it can be spared, and otherwise repairs it.
std::string disable_or_repair(const CheckContext& context, const Driver& driver,
                              std::string_view advice);
std::string install_pocl(const CheckContext& context);
/// Returns a fix that installs the driver that a GPU lacks.
std::string install_driver_for(const CheckContext& context, const Gpu& device);
/// Returns a fix that reloads nvidia_uvm, which revives an NVIDIA GPU after a suspend.
std::string reload_nvidia_uvm(const CheckContext& context);

/// Returns the cause of a driver's failure, if the dynamic linker or a workaround has proven one.
std::optional<Finding> proven_cause(const CheckContext& context, const Driver& driver);
/// Returns a cause that the evidence only points to. `verdict` is that of the failed probe.
std::optional<Finding> likely_cause(const CheckContext& context, const Driver& driver,
                                    const discovery::Verdict& verdict);
/// These two are proven_cause() and likely_cause() for resource limits alone.
std::optional<Finding> proven_limit(const CheckContext& context, const Driver& driver);
std::optional<Finding> likely_limit(const CheckContext& context, const Driver& driver,
                                    const discovery::Verdict& verdict);
/// Drivers that each fit under a resource limit may not fit together. If that is likely, this turns
/// the finding for their conflict into one about the limit.
void blame_limit_for(Finding& conflict, const CheckContext& context, const Driver& driver,
                     const discovery::Verdict& verdict);
/// Returns the finding for a crash or hang whose cause is unknown.
Finding crash_or_hang_finding(const CheckContext& context, const Driver& driver,
                              const discovery::Fault& fault, const discovery::Verdict& verdict);
/// Returns the finding for the first of `links`, which must not be empty.
Finding link_finding(const CheckContext& context, const Driver& driver,
                     const std::vector<LinkProblem>& links);

}  // namespace anycl::doctor
