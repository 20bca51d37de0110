// The parts of gather().
#pragma once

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
};

Subject subject_of_program(const std::string& name, const os::Environment& environment);
Subject subject_of_process(int id);

Program gather_program(const Subject& subject, const discovery::Host& host,
                       const std::vector<Driver>& drivers);

/// A small file of /proc, /sys or /etc without the blanks around it. Empty if it cannot be read.
std::string read_line(const std::string& path);

}  // namespace anycl::doctor
