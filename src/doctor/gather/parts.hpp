// Declares the steps of gather().
#pragma once

#include "binary/binary.hpp"
#include "discovery/host.hpp"
#include "doctor/gather.hpp"
#include "os/macos_setup.hpp"

namespace anycl::doctor {

inline constexpr std::size_t largest_scanned = 512 << 20;

System gather_system(const discovery::Host& host);
/// Returns whether a variable is kept in the facts. Facts get shared, and other variables may hold
/// secrets.
bool affects_opencl(std::string_view name);
/// Returns the systemd unit of a process, in the form of System::service, or "" if the process is
/// not a service or shares the doctor's unit.
std::string service_of(int process);
/// Lists the .icd files in the folders of the drivers' manifests, and in the folder where a fix
/// would add one.
Strings gather_vendor_files(const System& system, const std::vector<Driver>& drivers);

/// This must be called before any driver runs, as NVIDIA's driver creates device nodes even where
/// there is no card.
Hardware gather_hardware(const discovery::Host& host);
/// Adds the kernel modules and working device nodes that appeared while the drivers ran, and the
/// nodes that the drivers could not open.
void revisit_hardware(Hardware& hardware, const discovery::Host& host,
                      const std::vector<Driver>& drivers);
/// Returns the GPUs that are not among `hardware.pci`.
std::vector<Gpu> gather_other_gpus(const std::string& root, const Hardware& hardware);

std::vector<Driver> gather_drivers(const discovery::Host& host, const Hardware& hardware,
                                   const Progress& progress);
/// Runs the array engine's checks. `request.thorough` must be set.
void gather_selftests(std::vector<Driver>& drivers, const discovery::Host& host,
                      const Request& request);
std::vector<OverlookedDriver> gather_overlooked(const discovery::Host& host,
                                                const std::vector<Driver>& drivers);

/// The program or running process that --for or --pid names.
struct Target {
    /// The binary's path. For a script, it is the interpreter's.
    std::string path;
    /// The path that the program runs under. For a virtual environment's python, that is a symbolic
    /// link.
    std::string started_as;
    os::Environment environment;
    /// The libraries that a running process has mapped.
    Strings mapped;
    /// The libraries that its parent has mapped, if the process was forked and has not called exec
    /// since.
    Strings mapped_in_parent;
    /// The scripts that lead to the binary, starting with the one that was named.
    Strings scripts;
    /// Whether the binary is started with the script as its argument, and not by the #! line.
    bool is_started_directly = false;
};

/// Returns the words of a script's #! line, or none for any other file.
Strings interpreter_line_of(const std::string& path);

Target target_of_program(const std::string& name, const os::Environment& environment);
Target target_of_process(int id);

/// Examines the target, and replaces each driver in `facts` that does better with the target's
/// libraries.
Program gather_program(const Target& target, const discovery::Host& host, Facts& facts,
                       const Progress& progress);

/// Resolves a file's dependencies. Throws BadTarget unless it is a binary of that format.
binary::Graph graph_in(binary::Format format, const std::string& path,
                       const binary::Process& process);
/// Returns the doctor's own architecture, such as "x86-64".
std::string own_machine();
/// Returns the OpenCL functions that a binary imports.
Strings functions_imported_by(const std::string& path);
/// Returns those of `names` that a file contains as C strings, which it may pass to dlopen().
Strings names_in(const std::string& path, Strings names);

/// Asks the interpreter for its own path, since "python" is often a script or launcher that picks
/// one.
std::string real_python(const std::string& path, const os::Environment& environment);
/// Returns the path of PyOpenCL's extension module, if the target is a Python that has it. PyOpenCL
/// is not imported.
std::string find_pyopencl(const Target& target);
/// Returns the OpenCL.dll that a Python has loaded once it has opened `extension`, or "" if that
/// fails.
std::string loader_taken_by(const Target& python, const std::string& extension);

// These are Windows' counterparts of the functions above.
System describe_windows(const discovery::Host& host);
Hardware windows_hardware(const os::WindowsSetup& windows);
Program gather_windows_program(const Target& target, const discovery::Host& host);
/// Returns the OpenCL.dll that a program gets if it has none in its own folder.
std::optional<binary::Module> usual_windows_loader(discovery::Host host);

// And these are macOS's. They decide from the host's tree and from values, on any system.
System describe_macos(const discovery::Host& host, const os::MacosSetup& setup, bool is_translated);
/// Returns the folder of an installed SDK, or "" if there is none.
std::string find_macos_sdk(const discovery::Host& host);
/// Reads the target's files, and loads none of them. A universal program runs as `machine`.
Program inspect_macos_program(const Target& target, const discovery::Host& host,
                              const System& system, std::string_view machine);
Program gather_macos_program(const Target& target, const discovery::Host& host, const Facts& facts);

/// Runs the test kernel again on each driver, with the host's `program_libraries` preloaded, and
/// those of `other_libraries` that would replace the driver's own. Returns the failures.
std::map<std::string, LibraryClash> gather_clashes(const Strings& other_libraries,
                                                   discovery::Host host,
                                                   const std::vector<Driver>& drivers,
                                                   const Progress& progress);

/// Returns whether a binary contains a string, in ASCII or in UTF-16.
bool holds_text(std::string_view bytes, std::string_view ascii);
/// Returns the facts that can be read from a loader's file.
Loader inspect_loader(const binary::Module& module);
/// Runs a loader that is not anycl's in a child process, and records the devices that it lists.
void try_loader(Loader& loader, const discovery::Host& host);
std::optional<Loader> gather_usual_loader(const discovery::Host& host,
                                          const std::vector<Driver>& drivers);

/// Returns the trimmed contents of a small file of /proc, /sys or /etc, or "" if it cannot be read.
std::string read_line(const std::string& path);

}  // namespace anycl::doctor
