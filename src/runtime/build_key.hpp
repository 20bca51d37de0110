#pragma once

#include <optional>
#include <string>
#include <vector>

#include <anycl/device.hpp>

#include "os/environment.hpp"

namespace anycl::runtime {

/// Returns a digest of all that decides a build's result, or nothing if that is not certain.
std::optional<std::string> build_key(const std::string& source, const std::string& options,
                                     const std::vector<Device>& devices,
                                     const os::Environment& environment);

}  // namespace anycl::runtime
