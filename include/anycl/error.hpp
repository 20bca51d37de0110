#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include <anycl/opencl.hpp>

namespace anycl {

/// Every failure of the library. what() joins all the parts, and is safe to print on a terminal.
class Error : public std::runtime_error {
public:
    /// Without an `explanation`, the code's usual one is given.
    Error(std::string call, cl_int code, std::string explanation = {}, std::string build_log = {});

    /// The OpenCL function that failed, or would have: "clBuildProgram".
    const std::string& call() const noexcept;
    cl_int code() const noexcept;
    /// "CL_BUILD_PROGRAM_FAILURE".
    std::string code_name() const;
    /// What went wrong, in plain words. The first line stands alone.
    const std::string& explanation() const noexcept;
    /// The compiler's or linker's own output. Empty unless a build failed.
    const std::string& build_log() const noexcept;

private:
    struct Parts;
    explicit Error(std::shared_ptr<const Parts> parts);

    /// Shared, so that copying an exception cannot throw.
    std::shared_ptr<const Parts> parts_;
};

}  // namespace anycl
