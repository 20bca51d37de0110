// The parts of gather().
#pragma once

#include "binary/binary.hpp"
#include "discovery/host.hpp"
#include "doctor/gather.hpp"
#include "os/accounts.hpp"

namespace anycl::doctor {

System gather_system(const discovery::Host& host);
Hardware gather_hardware(const discovery::Host& host);
std::vector<Driver> gather_drivers(const discovery::Host& host, const Progress& progress);
std::vector<Overlooked> gather_overlooked(const discovery::Host& host,
                                          const std::vector<Driver>& drivers);

/// A program to examine, running or not.
struct Subject {
    /// An ELF file: for a script, its interpreter.
    std::string path;
    /// The name that it runs under, which for a virtual environment's python is a link.
    std::string started_as;
    os::Environment environment;
    /// Set for a running process.
    std::optional<os::Identity> identity;
    Strings mapped;
    /// What its parent has mapped, if it was forked and has run no other program since.
    Strings mapped_in_parent;
};

Subject subject_of_program(const std::string& name, const os::Environment& environment);
Subject subject_of_process(int id);

Program gather_program(const Subject& subject, const discovery::Host& host,
                       const std::vector<Driver>& drivers, const Progress& progress);

/// Runs the test kernel again on each driver for which some of a program's `libraries` would stand
/// in for its own, and keeps what then fails.
std::map<std::string, Clash> gather_clashes(const Strings& libraries, const discovery::Host& host,
                                            const std::vector<Driver>& drivers,
                                            const Progress& progress);

/// What its file tells of a loader.
Loader inspect_loader(const binary::Module& module);
/// Runs a loader that is not anycl's in a child, and notes what it lists.
void try_loader(Loader& loader, const discovery::Host& host);
std::optional<Loader> gather_usual_loader(const discovery::Host& host,
                                          const std::vector<Driver>& drivers);

/// A small file of /proc, /sys or /etc without the blanks around it. Empty if it cannot be read.
std::string read_line(const std::string& path);

}  // namespace anycl::doctor
