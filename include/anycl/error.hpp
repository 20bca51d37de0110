#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <anycl/opencl.hpp>

namespace anycl {

/// The exception for every failure of the library. what() joins all its parts, and is safe to print
/// on a terminal.
class Error : public std::runtime_error {
public:
    /// If `explanation` is empty, the usual explanation of the code is given.
    Error(std::string call, cl_int code, std::string explanation = {}, std::string build_log = {});

    /// Returns the OpenCL function that failed, or would have failed, such as "clBuildProgram".
    const std::string& call() const noexcept;
    cl_int code() const noexcept;
    /// Returns the code's name, such as "CL_BUILD_PROGRAM_FAILURE".
    std::string code_name() const;
    /// Returns what went wrong, in plain words. The first line stands alone.
    const std::string& explanation() const noexcept;
    /// Returns the compiler's or linker's own output, which is empty unless a build failed.
    const std::string& build_log() const noexcept;

private:
    struct Parts;
    explicit Error(std::shared_ptr<const Parts> parts);

    /// The parts are shared, so that copying an exception cannot throw.
    std::shared_ptr<const Parts> parts_;
};

}  // namespace anycl
