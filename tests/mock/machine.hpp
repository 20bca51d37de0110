#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mock/mock_driver.hpp"
#include "support/sandbox.hpp"

namespace anycl::test {

/// A sandbox whose programs see only the drivers that a test adds.
class Machine : public Sandbox {
public:
    Machine();

    /// Writes drivers/NAME.so and vendors/NAME.icd, and returns the library's path.
    std::string add(const std::string& name, const MockDriver& driver = {}) const;
    /// Registers a real driver, or anything else.
    std::string add_manifest(const std::string& name, const std::string& library) const;

    /// Runs the command: `anycl({"doctor", "--json"})`.
    os::Completion anycl(std::vector<std::string> arguments) const;

    /// Runs `body` in a forked child that has this machine's variables, and fails the test if the
    /// child does. Drivers start once per process, so the test's own process must never start them.
    void in_child(const std::function<void()>& body) const;

    /// The command that anycl() runs. Another user may be unable to reach the build tree, and need
    /// a copy.
    std::string command = ANYCL_COMMAND;
};

}  // namespace anycl::test
