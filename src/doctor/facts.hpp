// All that the doctor knows of a machine. Checks read nothing else, so saved facts replay anywhere.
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
    /// VERSION_ID of os-release, "24.04". Empty for a rolling release.
    std::string release;
    /// UBUNTU_CODENAME, DEBIAN_CODENAME or else VERSION_CODENAME: "noble", also on Linux Mint.
    std::string codename;
    std::string description;
    std::string kernel;
    /// docker, podman, kubernetes, apptainer, lxc, systemd-nspawn, flatpak, snap, or empty.
    std::string container;
    /// The Flatpak's id or the snap's name.
    std::string app;
    /// Whether these are the facts of a running process, and not of the shell that a fix goes into.
    bool is_of_process = false;
    /// That process's systemd unit, if it is a service. A user's own has --user in front.
    std::string service;
    bool is_wsl = false;
    /// On Windows, whether the process is elevated.
    bool is_root = false;
    std::string user;
    Strings groups;
    /// Those that a new login would have.
    Strings configured_groups;
    /// The SELinux or AppArmor label, if it confines.
    std::string security_label;
    /// Whether setuid programs give the process nothing, as under systemd's NoNewPrivileges=.
    bool has_no_new_privs = false;
    /// Only those that bear on OpenCL.
    Variables variables;
    bool has_system_loader = false;
    std::vector<os::Limit> limits;
    /// In bytes, or 0.
    std::int64_t cgroup_memory_limit = 0;
    /// The files that lie beside manifests, whose names a fix must not take.
    Strings vendor_files;
    /// The name or path that starts the standalone command. Empty for an installed one.
    std::string standalone_command;

    /// Saved facts that do not name a system are those of Linux.
    os::System kind = os::System::gnu_linux;
    /// Whether the doctor is a 32-bit program, and whether it is one on 64-bit Windows.
    bool is_32_bit = false;
    bool is_wow = false;
    /// Those that are set, and that an elevated process ignores. They are not in `variables`.
    Variables ignored_variables;
    /// anycl's OpenCL.dll and its helper, which a fix may copy.
    Strings own_files;
    /// What the registry names for programs of the other word size.
    Strings other_size_drivers;

    // Facts may come from another kind of system than this one.
    os::PathRules paths() const { return os::PathRules(kind); }
    std::string_view list_separator() const { return paths().list_separator(); }

    std::string variable(const std::string& name) const;
    Strings entries_of(const std::string& name) const;
    /// Whether the driver's source is a variable's name.
    bool is_named_by_variable(const discovery::Candidate& driver) const;
};

/// Also a mere display controller, a coprocessor or an accelerator.
struct Gpu {
    /// On the PCI bus, or its name on the platform bus. Empty if it shows on neither.
    std::string address;
    std::uint32_t vendor = 0;
    std::uint32_t device = 0;
    std::uint32_t pci_class = 0;
    /// The kernel driver that is bound to it.
    std::string driver;
    /// Where its render node, or its maker's counterpart, should be. Empty if there is none.
    std::string render_node;
    /// The device tree's names for it, separated by spaces.
    std::string compatible;
    /// The size in bytes of its largest window on the PCI bus, or 0.
    std::int64_t largest_bar = 0;

    // From Windows' Device Manager.
    std::string name;
    std::string instance;
    /// Its error code, or 0.
    std::uint32_t problem = 0;
    bool needs_restart = false;
};

/// A device node that exists.
struct DeviceNode {
    std::string path;
    std::string owner;
    std::string group;
    std::uint32_t mode = 0;
    /// Why it cannot be opened. Empty if it can.
    std::string refusal;
    /// In a container, its name there may be that of another group.
    std::uint32_t group_id = 0;
    /// Whether it was not there until the drivers were tried.
    bool is_new = false;

    bool is_forbidden() const {
        return refusal == "Permission denied" || refusal == "Operation not permitted";
    }
    /// Whether no kernel driver answers to it.
    bool is_stale() const { return refusal.starts_with("No such device"); }
};

struct Hardware {
    std::vector<Gpu> pci;
    /// Those of a board, and those that WSL passes through.
    std::vector<Gpu> other_gpus;
    std::vector<DeviceNode> nodes;
    /// The loaded kernel modules that concern GPUs.
    Strings modules;
    std::string nvidia_module_version;
    std::string nvidia_library_version;
    /// A copy of NVIDIA's OpenCL library that has the module's version.
    std::string nvidia_matching_library;
    /// Whether the helper is there with which any user makes NVIDIA's nodes.
    bool has_nvidia_modprobe = false;
    /// /proc/acpi/bbswitch: "0000:01:00.0 OFF".
    std::string bbswitch;
    bool has_kfd = false;
    /// The PCI device ids in the topology of AMD's compute driver, with 0 for a CPU.
    std::vector<std::uint32_t> kfd_devices;
    bool mpss_running = false;
    bool has_suspended = false;
    /// The GPU libraries that Windows lends to WSL.
    Strings wsl_libraries;

    /// Null if there is none at that path.
    const DeviceNode* find_node(std::string_view path) const;
};

/// Something that the dynamic linker cannot resolve.
struct LinkProblem {
    enum class Kind {
        missing_library,
        foreign_library,
        damaged_library,
        missing_version,
        missing_symbol
    };

    Kind kind = Kind::missing_library;
    /// The names from the file in question down to the library at fault.
    Strings chain;
    /// The copy that wins, and how it was found or what is wrong with it.
    std::string path;
    std::string note;
    std::string symbol;
    std::string version;
    /// Another copy that has all that is needed.
    std::string would_do;
    /// Opened with dlopen(), so the driver may be able to do without it.
    bool at_run_time = false;
    /// For such a library: giving the driver one of that name has helped, or has not.
    bool is_proven = false;
    bool is_doubtful = false;
};

/// A change that helps a driver, whose failure returns without it.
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
    };

    Kind kind = Kind::opt_in;
    std::string variable;
    /// What it was set to. For a folder, what is wrong with the one in use.
    std::string value;
    discovery::Listing listing;
    /// Further variables that were set with it.
    Variables others;
    /// What the test kernel then met on the GPU that appeared.
    std::optional<discovery::Fault> fault;
};

/// A library that a driver has loaded from another prefix than its own.
struct StrayLibrary {
    std::string path;
    /// The one that the driver was probably meant to have. Empty if none was found.
    std::string own_copy;
};

/// A device that works alone, and fails with other drivers in the process.
struct DriverConflict {
    /// Among its driver's devices.
    std::uint32_t device = 0;
    /// Their libraries.
    Strings rivals;
    discovery::Verdict verdict;
};

/// One of the array engine's checks.
struct CheckResult {
    enum class Outcome { not_run, passed, wrong_result, error, crashed, hung };

    std::string name;
    Outcome outcome = Outcome::not_run;
    /// What it was computing when it failed: "x * 2".
    std::string step;
    /// The wrong element, the error, the signal, or why it was not run.
    std::string detail;
    /// After a failure, the end of what the driver printed.
    std::string output;

    bool has_failed() const { return outcome != Outcome::not_run && outcome != Outcome::passed; }
};

/// What --thorough found on one device. A text is empty if the device did not tell.
struct SelftestReport {
    /// Among its driver's devices.
    std::uint32_t device = 0;
    std::string device_version;
    std::string driver_version;
    std::string kernel_variant;
    /// Also empty if kernels of that shape use none.
    std::string group_operations;
    std::vector<CheckResult> checks;
    /// Without the waits for hangs.
    int milliseconds = 0;

    std::size_t count(CheckResult::Outcome outcome) const;
    std::size_t failures() const;
};

struct Driver {
    discovery::Candidate candidate;
    /// Loaded and listed alone.
    discovery::Verdict alone;
    /// One for each listed device, through to exit.
    std::vector<discovery::Verdict> devices;
    std::vector<LinkProblem> links;
    std::vector<Workaround> workarounds;
    std::vector<SelftestReport> selftests;
    std::vector<DriverConflict> conflicts;

    // These are gathered only for a driver that fails or has no device.
    /// "23.43.27642". Empty if its files do not tell.
    std::string version;
    /// The major version of the LLVM that it has loaded, or 0.
    int llvm_version = 0;
    std::vector<StrayLibrary> strays;
    /// Whether it worked on a later try, though nothing was changed.
    bool is_flaky = false;

    /// Whether it works only with the libraries of the program that was named.
    bool needs_program = false;

    const Workaround* find(Workaround::Kind kind) const;
    /// The first device that failed the test kernel.
    std::optional<std::size_t> broken_device() const;
    /// That device's verdict, or else the driver's own.
    const discovery::Verdict& primary_verdict() const;
    std::size_t working_devices() const;

    /// The place in `devices` of a device of one of the listed platforms.
    std::size_t position_of(std::size_t platform, std::size_t device) const;
};

/// A driver on the machine that discovery did not consider.
struct OverlookedDriver {
    discovery::Candidate candidate;
    /// The variable that rules it out. Empty if it is merely unregistered.
    std::string variable;
};

/// The ICD loader that a program gets.
struct Loader {
    std::string path;
    /// "RPATH of app".
    std::string how;
    Strings shadowed;
    bool is_anycl = false;
    /// It is anycl's, but cannot try drivers in a child process.
    bool lacks_helper = false;
    /// The newest version of OpenCL, up to 3.0, of which it has a function: "1.2".
    std::string version;
    /// A shadowed copy that goes further.
    std::string newer_copy;
    /// Found among its strings. On Windows, `folders` has the registry's keys and values.
    Strings folders;
    Strings variables;
    /// What it lists in the program's environment.
    discovery::Verdict verdict;
};

/// A driver that works alone, and fails once a program's libraries are in the process.
struct LibraryClash {
    /// The program's libraries that are to blame, and their kin that the driver has alone, if any.
    Strings copies;
    Strings own_copies;
    discovery::Verdict verdict;
};

/// The subject of --for or --pid.
struct Program {
    std::string path;
    /// The file that asks for OpenCL: the program, one of its libraries, or PyOpenCL's module.
    std::string user;
    /// The names under which it asks. Empty if it shows no sign of OpenCL.
    Strings loader_names;
    std::optional<Loader> loader;
    /// With no loader found: one under the other name, if there is one.
    std::string other_loader;
    std::vector<LinkProblem> links;
    /// By driver library: what stops it from loading beside the program's own libraries.
    std::map<std::string, std::vector<LinkProblem>> driver_links;
    /// By driver library.
    std::map<std::string, LibraryClash> clashes;
    /// The OpenCL functions that `user` imports.
    Strings functions;
    /// Its processor, if that is not the doctor's own: "i386".
    std::string foreign_machine;
    /// For such a program, the drivers that the manifests give it.
    Strings foreign_drivers;
    /// A driver that both the process and the parent that forked it have loaded.
    std::string inherited_driver;
    /// On Windows: the order in which it searches for DLLs and why, and the folder that comes
    /// first.
    std::string load_mode;
    std::string winning_folder;
    /// A file of the loader's name in that folder which does not win, such as a 32-bit one.
    std::string passed_over;
};

/// A process in whose place the doctor could not put itself.
struct UnexaminedProcess {
    int id = 0;
    std::string reason;
    /// As in System.
    std::string service;
};

struct Facts {
    std::string anycl_version;
    System system;
    Hardware hardware;
    std::vector<Driver> drivers;
    std::vector<OverlookedDriver> overlooked;
    std::optional<Program> program;
    /// With no program named, the loader that most programs would get.
    std::optional<Loader> usual_loader;
    std::optional<UnexaminedProcess> unexamined;
};

std::vector<discovery::Candidate> candidates_of(const std::vector<Driver>& drivers);

/// The libraries of the drivers that give devices, less one.
Strings useful_libraries(const std::vector<Driver>& drivers, const discovery::Candidate& except);

std::string_view name_of(CheckResult::Outcome outcome);
std::string_view name_of(LinkProblem::Kind kind);
std::string_view name_of(Workaround::Kind kind);

}  // namespace anycl::doctor
