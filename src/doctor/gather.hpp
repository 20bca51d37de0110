// The doctor's first stage, which gathers facts about the machine. Drivers run in child processes
// only.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "doctor/facts.hpp"
#include "doctor/saved_facts.hpp"

namespace anycl::doctor {

/// A callback that receives a description of each slow step before it starts.
using Progress = std::function<void(const std::string&)>;

/// The settings of --thorough, which runs the array engine's checks on each visible device that
/// passes the test kernel.
struct Thorough {
    /// The path of the anycl command, which contains the engine.
    std::string command;
    Strings checks;
    /// The time budget for each device.
    os::Seconds time;
};

struct Request {
    /// A program, library, script or Python interpreter: a path, or a name on PATH.
    std::optional<std::string> program;
    std::optional<int> process;
    Progress progress = [](const std::string&) {};
    std::optional<Thorough> thorough;
};

/// Thrown if the program or process of a request cannot be examined.
class BadTarget : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Gathered {
    Facts facts;
    PersonalNames names;
};

/// Probes every driver again, and renews the cache of verdicts. Throws BadTarget, or
/// std::runtime_error if a child process cannot start.
Gathered gather(const Request& request);

}  // namespace anycl::doctor
