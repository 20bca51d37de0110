// The checks, and what they share.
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

/// The facts, what follows from them directly, and the findings so far.
class CheckContext {
public:
    explicit CheckContext(const Facts& known);

    /// Findings with the same id and summary have one cause, and are merged.
    void add(Finding finding);
    bool has(Id id) const;

    /// The device is one of the report's.
    const Driver& driver_of(const DeviceResult& device) const;
    bool has_working_device() const;
    /// Whether any driver lists a device, hidden or not.
    bool has_listed_device() const;
    /// Whether there is hardware that this driver might serve and that no platform offers.
    bool lacks_hardware_for(const Driver& driver) const;
    /// Whether the driver is for hardware that this machine does not have, or that is served.
    bool is_unneeded(const Driver& driver) const;
    bool is_only_driver_of_a_gpu(const Driver& driver) const;
    /// Whether the machine keeps a working device, and each GPU a driver, without this driver.
    bool can_spare(const Driver& driver) const;

    /// Notes that a finding accounts for the absence of the driver's devices.
    void account_for(const Driver& driver);
    bool is_accounted_for(const Driver& driver) const {
        return accounted_drivers_.contains(&driver);
    }

    bool is_linux() const { return os::is_linux(facts.system.kind); }
    bool is_windows() const { return os::is_windows(facts.system.kind); }

    const Facts& facts;
    os::PathRules paths;
    std::unique_ptr<FixBuilder> fix_builder;
    const FixBuilder& fixes;
    // These two are for the checks that concern Linux alone.
    LinuxDeployment deployment;
    LinuxPackages packages;
    discovery::Settings settings;
    discovery::Arrangement arrangement;
    /// GPUs and accelerators that no platform offers, and that no finding accounts for yet.
    std::vector<Gpu> unexplained;
    /// Vendors whose hardware is out of any driver's reach. `unknown` stands for a node whose
    /// owner is not known.
    std::set<std::uint32_t> blocked_vendors;
    Report report;

private:
    std::vector<Gpu> uncovered_;
    std::set<const Driver*> accounted_drivers_;
};

/// Variables: those that make no sense, and those that hide devices.
void check_settings(CheckContext& context);
/// Those that an elevated process ignores.
void check_elevation(CheckContext& context);
/// A process whose place the doctor could not take.
void check_unexamined(CheckContext& context);
/// Power, kernel modules, device nodes and services; on Windows, Device Manager's verdicts.
void check_obstacles(CheckContext& context);
/// Manifests, registry values and library files.
void check_registration(CheckContext& context, const Driver& driver);
/// Loading and listing.
void check_start(CheckContext& context, const Driver& driver);
/// The test kernel, and the exit.
void check_devices(CheckContext& context, const Driver& driver);
/// What fails only beside other drivers.
void check_conflicts(CheckContext& context, const Driver& driver);
/// The array engine's checks, if they were asked for.
void check_selftests(CheckContext& context);
void check_duplicates(CheckContext& context);
/// Whatever is missing and has no other explanation.
void check_absences(CheckContext& context);
/// A GPU that no platform offers, though nothing is broken.
void check_uncovered(CheckContext& context, const Gpu& device);
void check_default_device(CheckContext& context);
/// The subject of --for or --pid.
void check_program(CheckContext& context, const Program& program);
/// In place of that, the loader that most programs get.
void check_usual_loader(CheckContext& context);

/// Something that keeps any driver from a GPU, if there is one.
using Obstacle = std::optional<Finding>;
Obstacle node_obstacle(const CheckContext& context, const Gpu& device);
Obstacle adapter_obstacle(const CheckContext& context, const Gpu& device);
/// For a node that does not open.
Finding node_finding(const CheckContext& context, const DeviceNode& node);
/// Closed nodes that belong to no known card, and those that only root can make.
void check_stray_nodes(CheckContext& context);
bool has_module(const Hardware& hardware, std::string_view name);
bool has_driver_of(const Facts& facts, std::uint32_t vendor_id);

/// The loader that the program gets or lacks.
void check_loader_of(CheckContext& context, const Program& program);
/// Whether a loader puts a CPU before a GPU that works.
void check_order(CheckContext& context, const Loader& loader, const std::string& fix);
bool concerns_loader(const LinkProblem& link);
/// The package's build for the program's processor.
std::string install_for(const CheckContext& context, const Program& program, Package package);

/// The drivers that anycl keeps, and of whose devices another loader lists none.
std::vector<const discovery::Candidate*> missed_by(const Loader& loader, const Facts& facts);
/// Why a loader does not come upon a registered driver. Empty if it should.
std::string why_unseen(const System& system, const Loader& loader,
                       const discovery::Candidate& driver);

/// The GPUs and accelerators that could run OpenCL, on any bus.
std::vector<Gpu> compute_hardware(const Hardware& hardware);
/// The hardware that some listed device is not.
std::vector<Gpu> unmatched_hardware(std::vector<Gpu> hardware,
                                    std::vector<discovery::DeviceListing> devices);
/// False for a CPU, and for software that calls itself a GPU.
bool is_hardware(const discovery::DeviceListing& device);

/// "NVIDIA GPU at 0000:01:00.0 (10de:2330), kernel driver nvidia".
std::string describe(const Gpu& device);
/// "/etc/OpenCL/vendors/a.icd → /usr/lib/liba.so".
std::string describe_origin(const discovery::Candidate& driver);
/// "a and b".
std::string device_names(const discovery::Listing& listing);
/// Adds the last few lines of a driver's output or log, each under a label.
void add_last_lines(Strings& evidence, std::string_view label, const std::string& output);
/// Adds what was seen of a failing driver: its release, the files that it could not open, its
/// stray libraries, its limits and its last output.
void add_observations(Strings& evidence, const CheckContext& context, const Driver& driver,
                      const discovery::Verdict& verdict);
/// "address space, 322 MiB (ulimit -v)".
std::string describe(const os::Limit& limit);
/// Like discovery::describe(), with an OpenCL error's name.
std::string describe_fully(const discovery::Fault& fault);

/// "passed 30 of 31 checks in 41 s; 1 not run".
std::string summary_of(const SelftestReport& selftest);

/// "no manifest names it", or the like for Windows.
std::string_view lack_of_registration(const CheckContext& context);

/// Keeps programs off a device if another works, and else repairs its driver.
std::string avoid_or_repair(const CheckContext& context, const Driver& driver,
                            const discovery::DeviceListing& device, std::string_view advice);
/// Disables a driver that can be spared, and repairs any other.
std::string disable_or_repair(const CheckContext& context, const Driver& driver,
                              std::string_view advice);
std::string install_pocl(const CheckContext& context);
/// Gives a GPU the driver that it lacks.
std::string install_driver_for(const CheckContext& context, const Gpu& device);
/// Revives an NVIDIA GPU, as after a suspend.
std::string reload_nvidia_uvm(const CheckContext& context);

/// The cause of a driver's failure, as the linker or an experiment has shown it.
std::optional<Finding> proven_cause(const CheckContext& context, const Driver& driver);
/// The one that the evidence merely points to. `verdict` is that of the failure.
std::optional<Finding> likely_cause(const CheckContext& context, const Driver& driver,
                                    const discovery::Verdict& verdict);
/// The same two, for resource limits alone.
std::optional<Finding> proven_limit(const CheckContext& context, const Driver& driver);
std::optional<Finding> likely_limit(const CheckContext& context, const Driver& driver,
                                    const discovery::Verdict& verdict);
/// Drivers that each fit under a limit may not fit together. If so, this rewrites their conflict.
void blame_limit_for(Finding& conflict, const CheckContext& context, const Driver& driver,
                     const discovery::Verdict& verdict);
/// The finding for a crash or hang whose cause is unknown.
Finding crash_or_hang_finding(const CheckContext& context, const Driver& driver,
                              const discovery::Fault& fault, const discovery::Verdict& verdict);
/// The finding for the first of `links`, which is not empty.
Finding link_finding(const CheckContext& context, const Driver& driver,
                     const std::vector<LinkProblem>& links);

}  // namespace anycl::doctor
