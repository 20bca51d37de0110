// The parts of gather().
#pragma once

#include "binary/binary.hpp"
#include "discovery/host.hpp"
#include "doctor/gather.hpp"

namespace anycl::doctor {

inline constexpr std::size_t largest_scanned = 512 << 20;

System gather_system(const discovery::Host& host);
/// Facts get shared, so only such variables are kept: others may hold secrets.
bool affects_opencl(std::string_view name);
/// The systemd unit of a process, in System's form. Empty if it is no service, or the doctor's own.
std::string service_of(int process);
/// What lies in the folders of the drivers' manifests, and in the one where a fix would put one.
Strings gather_vendor_files(const System& system, const std::vector<Driver>& drivers);

/// To be called before any driver runs, as NVIDIA's makes nodes even where there is no card.
Hardware gather_hardware(const discovery::Host& host);
/// Adds the modules and working nodes that the drivers have brought about, and the nodes that they
/// could not open.
void revisit_hardware(Hardware& hardware, const discovery::Host& host,
                      const std::vector<Driver>& drivers);
/// The GPUs that are not among `hardware.pci`.
std::vector<Gpu> gather_other_gpus(const std::string& root, const Hardware& hardware);

std::vector<Driver> gather_drivers(const discovery::Host& host, const Hardware& hardware,
                                   const Progress& progress);
/// For a request that is thorough.
void gather_selftests(std::vector<Driver>& drivers, const discovery::Host& host,
                      const Request& request);
std::vector<OverlookedDriver> gather_overlooked(const discovery::Host& host,
                                                const std::vector<Driver>& drivers);

/// A program to examine, running or not.
struct Target {
    /// A binary: for a script, its interpreter.
    std::string path;
    /// The name that it runs under, which for a virtual environment's python is a link.
    std::string started_as;
    os::Environment environment;
    /// These two are for a running process.
    Strings mapped;
    /// What its parent has mapped, if it was forked and has run no other program since.
    Strings mapped_in_parent;
};

Target target_of_program(const std::string& name, const os::Environment& environment);
Target target_of_process(int id);

/// Also replaces each of the drivers in `facts` that does better with the program's libraries.
Program gather_program(const Target& target, const discovery::Host& host, Facts& facts,
                       const Progress& progress);

/// "x86-64".
std::string own_machine();
/// The OpenCL ones.
Strings functions_imported_by(const std::string& path);

/// Asks the interpreter itself, since "python" is often a script or launcher that picks one.
std::string real_python(const std::string& path, const os::Environment& environment);
/// The extension module's path, if the subject is a Python that has it. Imports none of it.
std::string find_pyopencl(const Target& target);
/// The OpenCL.dll that a Python has once it has opened `extension`. Empty if that fails.
std::string loader_taken_by(const Target& python, const std::string& extension);

// Windows' counterparts of the above.
System describe_windows(const discovery::Host& host);
Hardware windows_hardware(const os::WindowsSetup& windows);
Program gather_windows_program(const Target& target, const discovery::Host& host);
/// The OpenCL.dll of a program that has none in its own folder.
std::optional<binary::Module> usual_windows_loader(discovery::Host host);

/// Runs the test kernel again on each driver, after the host's `program_libraries` and those of the
/// `other_libraries` that would stand in for the driver's own. Keeps what then fails.
std::map<std::string, LibraryClash> gather_clashes(const Strings& other_libraries,
                                                   discovery::Host host,
                                                   const std::vector<Driver>& drivers,
                                                   const Progress& progress);

/// Whether a binary holds a text, in ASCII or in UTF-16.
bool holds_text(std::string_view bytes, std::string_view ascii);
/// What its file tells of a loader.
Loader inspect_loader(const binary::Module& module);
/// Runs a loader that is not anycl's in a child, and notes what it lists.
void try_loader(Loader& loader, const discovery::Host& host);
std::optional<Loader> gather_usual_loader(const discovery::Host& host,
                                          const std::vector<Driver>& drivers);

/// A small file of /proc, /sys or /etc without the blanks around it. Empty if it cannot be read.
std::string read_line(const std::string& path);

}  // namespace anycl::doctor
