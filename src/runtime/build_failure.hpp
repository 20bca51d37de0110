#pragma once

#include <vector>

#include <anycl/program.hpp>

namespace anycl::runtime {

/// Returns the error of a failed build, compilation or link, with the logs of the devices that
/// failed. `program` may be null, as it is after some links.
Error build_failure(const char* call, cl_int code, const Program& program,
                    const std::vector<Device>& devices, std::string_view options,
                    const Program::Headers& headers = {});

}  // namespace anycl::runtime
