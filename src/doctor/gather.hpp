// The half of the doctor that looks at the machine. Drivers run in child processes only.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "doctor/facts.hpp"
#include "doctor/saved_facts.hpp"

namespace anycl::doctor {

/// Told what is about to take time.
using Progress = std::function<void(const std::string&)>;

/// Asks for the array engine's checks on each device that programs see and that runs the test
/// kernel.
struct Thorough {
    /// The anycl command, which holds the engine.
    std::string command;
    Strings checks;
    /// For each device.
    os::Seconds time;
};

struct Request {
    /// A program, library, script or Python interpreter: a path, or a name on PATH.
    std::optional<std::string> program;
    std::optional<int> process;
    Progress progress = [](const std::string&) {};
    std::optional<Thorough> thorough;
};

/// The program or process of a request cannot be examined.
class BadTarget : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Gathered {
    Facts facts;
    PersonalNames names;
};

/// Probes afresh, and renews the cache of verdicts. Throws BadSubject, or std::runtime_error if
/// a child process cannot start.
Gathered gather(const Request& request);

}  // namespace anycl::doctor
