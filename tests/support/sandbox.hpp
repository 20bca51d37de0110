#pragma once

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "os/process.hpp"

namespace anycl::os {
void PrintTo(const Completion& completion, std::ostream* stream);
}

namespace anycl::test {

/// Whether this build runs under a sanitizer, whose runtime other programs lack.
inline constexpr bool sanitized = sizeof(ANYCL_SANITIZE) > 1;

/// A temporary folder, and a clean environment for the programs that a test runs.
class Sandbox {
public:
    Sandbox();
    ~Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    const std::string& root() const { return root_; }
    std::string path(std::string_view name) const;

    // Each of these creates the folders on the way, and returns the full path.
    std::string folder(std::string_view name) const;
    std::string write(std::string_view name, std::string_view bytes) const;
    std::string copy(const std::string& source, std::string_view name) const;
    std::string link(const std::string& target, std::string_view name) const;
    /// Compiles and links C source: `compile("libx.so", "int x;", {"-shared"})`.
    std::string compile(std::string_view name, std::string_view source,
                        const std::vector<std::string>& flags = {}) const;

    /// Runs a program, found on PATH if need be, in `environment`. If it is not installed, the
    /// test is skipped, or fails under CI.
    os::Completion run(std::vector<std::string> arguments) const;

    /// PATH, the sanitizers' options, and a HOME inside the sandbox.
    os::Environment environment;

private:
    std::string prepare(std::string_view name) const;

    std::string root_;
};

/// Reads a whole file. Throws if it cannot be read.
std::string read(const std::string& path);

}  // namespace anycl::test
