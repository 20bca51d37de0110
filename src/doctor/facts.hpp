// The facts: all that the doctor knows about a machine. Checks read nothing else, so saved facts
// can be diagnosed anywhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "discovery/candidate.hpp"
#include "discovery/verdict.hpp"
#include "os/limits.hpp"
#include "os/paths.hpp"

namespace anycl::doctor {

using Strings = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

struct System {
    /// ID and then ID_LIKE of os-release: {"linuxmint", "ubuntu", "debian"}.
    Strings distributions;
    /// VERSION_ID of os-release, such as "24.04", or the version of macOS. It is empty for a
    /// rolling release.
    std::string release;
    /// UBUNTU_CODENAME, DEBIAN_CODENAME or else VERSION_CODENAME: "noble", also on Linux Mint.
    std::string codename;
    std::string description;
    std::string kernel;
    /// The kind of container: docker, podman, kubernetes, apptainer, lxc, systemd-nspawn, flatpak
    /// or snap. It is empty outside a container.
    std::string container;
    /// The Flatpak's id or the snap's name.
    std::string app;
    /// Whether these facts describe a running process (--pid), and not the shell in which a fix
    /// will run.
    bool is_of_process = false;
    /// The systemd unit of that process, if it is a service. A user service has "--user " in front.
    std::string service;
    bool is_wsl = false;
    /// Whether the user is root or, on Windows, the process is elevated.
    bool is_root = false;
    std::string user;
    Strings groups;
    /// The groups that the user would have after a new login.
    Strings configured_groups;
    /// The SELinux or AppArmor label, if it confines the process.
    std::string security_label;
    /// Whether no_new_privs is set, so that setuid programs gain nothing, as under systemd's
    /// NoNewPrivileges=.
    bool has_no_new_privs = false;
    /// The environment variables that affect OpenCL.
    Variables variables;
    bool has_system_loader = false;
    std::vector<os::Limit> limits;
    /// The cgroup's memory limit in bytes, or 0 if there is none.
    std::int64_t cgroup_memory_limit = 0;
    /// The existing files in the folders of manifests, which a fix must not overwrite.
    Strings vendor_files;
    /// The name or path that starts the standalone command. It is empty for an installed command.
    std::string standalone_command;

    /// Saved facts that do not name a system are those of Linux.
    os::System kind = os::System::gnu_linux;
    /// Whether the doctor is a 32-bit program, and whether it runs under WOW64 on 64-bit Windows.
    bool is_32_bit = false;
    bool is_wow = false;
    /// The variables that are set, and that an elevated process ignores. They are not in
    /// `variables`.
    Variables ignored_variables;
    /// The paths of anycl's OpenCL.dll and probe helper, which a fix may copy.
    Strings own_files;
    /// The drivers that the registry names for programs of the other word size.
    Strings other_size_drivers;

    /// Whether a Mac has an Arm processor, and whether the doctor runs on it under Rosetta.
    bool is_apple_silicon = false;
    bool is_translated = false;
    /// The folder of an installed macOS SDK, or empty if there is none.
    std::string sdk;

    // Returns the path rules of the examined system, which may differ from those of this one.
    os::PathRules paths() const { return os::PathRules(kind); }
    std::string_view list_separator() const { return paths().list_separator(); }

    std::string variable(const std::string& name) const;
    Strings entries_of(const std::string& name) const;
    /// Returns whether the driver's source is an environment variable.
    bool is_named_by_variable(const discovery::Candidate& driver) const;
};

/// A GPU, or any other display controller, coprocessor or accelerator.
struct Gpu {
    /// The PCI address, or the name on the platform bus. It is empty if the GPU is on neither bus.
    std::string address;
    std::uint32_t vendor = 0;
    std::uint32_t device = 0;
    std::uint32_t pci_class = 0;
    /// The kernel driver that is bound to the GPU.
    std::string driver;
    /// The expected path of the GPU's render node, or of the vendor's own kind of node. It is empty
    /// if there is none.
    std::string render_node;
    /// The GPU's `compatible` strings from the device tree, separated by spaces.
    std::string compatible;
    /// The size in bytes of the GPU's largest PCI BAR, or 0.
    std::int64_t largest_bar = 0;

    // The remaining fields come from Windows' Device Manager.
    std::string name;
    std::string instance;
    /// Device Manager's error code, or 0.
    std::uint32_t problem = 0;
    bool needs_restart = false;
};

/// A device node that exists.
struct DeviceNode {
    std::string path;
    std::string owner;
    std::string group;
    std::uint32_t mode = 0;
    /// The error from opening the node, or empty if it opens.
    std::string refusal;
    /// The group's number. In a container, that number may have the name of an unrelated group.
    std::uint32_t group_id = 0;
    /// Whether the node was created while the drivers were probed.
    bool is_new = false;

    bool is_forbidden() const {
        return refusal == "Permission denied" || refusal == "Operation not permitted";
    }
    /// Returns whether the node has no kernel driver behind it.
    bool is_stale() const { return refusal.starts_with("No such device"); }
};

struct Hardware {
    std::vector<Gpu> pci;
    /// The GPUs of a board, and those that WSL passes through.
    std::vector<Gpu> other_gpus;
    std::vector<DeviceNode> nodes;
    /// The loaded kernel modules that concern GPUs.
    Strings modules;
    std::string nvidia_module_version;
    std::string nvidia_library_version;
    /// A copy of NVIDIA's OpenCL library that has the module's version.
    std::string nvidia_matching_library;
    /// Whether the setuid nvidia-modprobe is installed, with which any user can create NVIDIA's
    /// nodes.
    bool has_nvidia_modprobe = false;
    /// The contents of /proc/acpi/bbswitch, such as "0000:01:00.0 OFF".
    std::string bbswitch;
    bool has_kfd = false;
    /// The PCI device ids in the topology of KFD, AMD's kernel driver for compute. A CPU has the id
    /// 0.
    std::vector<std::uint32_t> kfd_devices;
    bool mpss_running = false;
    bool has_suspended = false;
    /// The GPU libraries that Windows mounts into WSL.
    Strings wsl_libraries;

    /// Returns the device node at that path, or null if there is none.
    const DeviceNode* find_node(std::string_view path) const;
};

/// A library, symbol or symbol version that the dynamic linker cannot resolve.
struct LinkProblem {
    enum class Kind {
        missing_library,
        foreign_library,
        damaged_library,
        missing_version,
        missing_symbol
    };

    Kind kind = Kind::missing_library;
    /// The chain of dependencies, from the examined file down to the library at fault.
    Strings chain;
    /// The copy of that library which the linker picks. `note` says how it was found or what is
    /// wrong with it.
    std::string path;
    std::string note;
    std::string symbol;
    std::string version;
    /// The path of another copy that has everything needed.
    std::string would_do;
    /// Whether the library is opened with dlopen(), in which case it may be optional.
    bool at_run_time = false;
    /// For such a library, `is_proven` means that supplying it has helped, and `is_doubtful` that
    /// nothing yet shows that the driver needs it.
    bool is_proven = false;
    bool is_doubtful = false;
};

/// A change to a driver's environment that was shown to help: the failure returns without it.
struct Workaround {
    enum class Kind {
        opt_in,
        unhide,
        fresh_folder,
        usual_path,
        lifted_limits,
        /// Each stray library's `own_copy` is loaded in its place.
        own_libraries,
        supplied_library,
        /// SDKROOT names the macOS SDK.
        named_sdk,
    };

    Kind kind = Kind::opt_in;
    std::string variable;
    /// The variable's value. For `fresh_folder`, it says what is wrong with the folder in use.
    std::string value;
    discovery::Listing listing;
    /// Further variables that were set together with `variable`.
    Variables others;
    /// The test kernel's failure, if any, on the GPU that the workaround revealed.
    std::optional<discovery::Fault> fault;
};

/// A library that a driver has loaded from another prefix than its own.
struct StrayLibrary {
    std::string path;
    /// The copy that the driver was probably meant to load, or empty if none was found.
    std::string own_copy;
};

/// A device that works alone, and fails with other drivers in the process.
struct DriverConflict {
    /// The device's index among its driver's devices.
    std::uint32_t device = 0;
    /// The libraries of the other drivers.
    Strings rivals;
    discovery::Verdict verdict;
};

/// The result of one of the array engine's checks.
struct CheckResult {
    enum class Outcome { not_run, passed, wrong_result, error, crashed, hung };

    std::string name;
    Outcome outcome = Outcome::not_run;
    /// The computation during which the check failed, such as "x * 2".
    std::string step;
    /// The wrong element, the error, the signal, or the reason why the check was not run.
    std::string detail;
    /// After a failure, the end of what the driver printed.
    std::string output;

    bool has_failed() const { return outcome != Outcome::not_run && outcome != Outcome::passed; }
};

/// The results of --thorough on one device. A string is empty if the device did not report it.
struct SelftestReport {
    /// The device's index among its driver's devices.
    std::uint32_t device = 0;
    std::string device_version;
    std::string driver_version;
    std::string kernel_variant;
    /// This is also empty if the kernel variant uses no group operations.
    std::string group_operations;
    std::vector<CheckResult> checks;
    /// The time that the checks took, without the waits for hangs.
    int milliseconds = 0;

    std::size_t count(CheckResult::Outcome outcome) const;
    std::size_t failures() const;
};

struct Driver {
    discovery::Candidate candidate;
    /// The verdict on loading the driver alone and listing its devices.
    discovery::Verdict alone;
    /// For each listed device, the verdict on running the test kernel and then exiting.
    std::vector<discovery::Verdict> devices;
    std::vector<LinkProblem> links;
    std::vector<Workaround> workarounds;
    std::vector<SelftestReport> selftests;
    std::vector<DriverConflict> conflicts;

    // The next three fields are gathered only for a driver that fails or has no device.
    /// The driver's release, such as "23.43.27642". It is empty if the driver's files do not reveal
    /// it.
    std::string version;
    /// The major version of the LLVM that the driver has loaded, or 0.
    int llvm_version = 0;
    std::vector<StrayLibrary> strays;
    /// Whether the driver worked on a later try, though nothing was changed.
    bool is_flaky = false;

    /// Whether the driver works only with the libraries of the target program.
    bool needs_program = false;

    const Workaround* find(Workaround::Kind kind) const;
    /// Returns whether the driver is no ICD, so that other loaders cannot use it.
    bool is_direct() const;
    /// Returns the index of the first device that failed the test kernel.
    std::optional<std::size_t> broken_device() const;
    /// Returns the verdict of that broken device, or `alone` if there is none.
    const discovery::Verdict& primary_verdict() const;
    std::size_t working_devices() const;

    /// Converts a platform's index and a device's index within it to an index into `devices`.
    std::size_t position_of(std::size_t platform, std::size_t device) const;
};

/// A driver on the machine that discovery did not consider.
struct OverlookedDriver {
    discovery::Candidate candidate;
    /// The variable that excludes the driver, or empty if the driver is only unregistered.
    std::string variable;
};

/// The ICD loader that a program gets, or the driver that stands in its place.
struct Loader {
    std::string path;
    /// How the dynamic linker finds the loader, such as "RPATH of app".
    std::string how;
    Strings shadowed;
    bool is_anycl = false;
    /// Whether the file is one of the drivers, as Apple's framework is.
    bool is_driver = false;
    /// Whether the loader is anycl's but lacks anycl-probe, so that it cannot probe drivers in a
    /// child process.
    bool lacks_helper = false;
    /// The newest version of OpenCL, up to 3.0, of which the loader exports a function, such as
    /// "1.2".
    std::string version;
    /// A shadowed copy that supports a newer version.
    std::string newer_copy;
    /// The folders and variables that the loader's file mentions. On Windows, `folders` holds
    /// registry keys and values.
    Strings folders;
    Strings variables;
    /// The verdict on listing devices through the loader, in the program's environment.
    discovery::Verdict verdict;
};

/// A driver that works alone, and fails once a program's libraries are in the process.
struct LibraryClash {
    /// The program's libraries that are to blame. `own_copies` holds those that the driver would
    /// load in their place, if any.
    Strings copies;
    Strings own_copies;
    discovery::Verdict verdict;
};

/// The reason why macOS removes the DYLD_ variables on the way to a program.
struct Protection {
    /// The program itself, or the one that a script's #! line names.
    std::string file;
    /// Words that follow the file's name: "is setuid or setgid".
    std::string reason;
    /// The script that the program interprets, if any.
    std::string script;
};

/// The facts about the program or process that --for or --pid names.
struct Program {
    std::string path;
    /// The file that uses OpenCL: the program, one of its libraries, or PyOpenCL's extension
    /// module.
    std::string user;
    /// The names under which `user` asks for a loader. There are none if it shows no sign of
    /// OpenCL.
    Strings loader_names;
    std::optional<Loader> loader;
    /// If no loader was found under those names, a loader that exists under the other name.
    std::string other_loader;
    std::vector<LinkProblem> links;
    /// For each driver's library, the problems that stop it from loading beside the program's own
    /// libraries.
    std::map<std::string, std::vector<LinkProblem>> driver_links;
    /// The clashes with the program's libraries, keyed by the driver's library.
    std::map<std::string, LibraryClash> clashes;
    /// The OpenCL functions that `user` imports.
    Strings functions;
    /// The program's architecture, such as "i386", if it differs from the doctor's.
    std::string foreign_machine;
    /// For such a program, the registered drivers of its architecture.
    Strings foreign_drivers;
    /// A driver that both the process and the parent that forked it have loaded.
    std::string inherited_driver;
    /// On Windows, the program's DLL search order with its reason. `winning_folder` is searched
    /// first.
    std::string load_mode;
    std::string winning_folder;
    /// A file of the loader's name in that folder which Windows skips, such as a 32-bit one.
    std::string passed_over;
    /// Whether the program runs under Rosetta.
    bool is_translated = false;
    std::optional<Protection> protection;

    /// Returns whether the program calls Apple's framework, and so meets no loader.
    bool uses_framework() const;
};

/// A --pid process that the doctor could not impersonate.
struct UnexaminedProcess {
    int id = 0;
    std::string reason;
    /// The process's systemd unit, in the form of System::service.
    std::string service;
};

struct Facts {
    std::string anycl_version;
    System system;
    Hardware hardware;
    std::vector<Driver> drivers;
    std::vector<OverlookedDriver> overlooked;
    std::optional<Program> program;
    /// The loader that most programs would get. It is set only if no program was named.
    std::optional<Loader> usual_loader;
    std::optional<UnexaminedProcess> unexamined;
};

std::vector<discovery::Candidate> candidates_of(const std::vector<Driver>& drivers);

/// Returns the libraries of the drivers that offer devices, other than `except`.
Strings useful_libraries(const std::vector<Driver>& drivers, const discovery::Candidate& except);

std::string_view name_of(CheckResult::Outcome outcome);
std::string_view name_of(LinkProblem::Kind kind);
std::string_view name_of(Workaround::Kind kind);

}  // namespace anycl::doctor
