#pragma once

#include <optional>
#include <string>
#include <vector>

#include <anycl/device.hpp>

#include "os/environment.hpp"

namespace anycl::runtime {

/// A digest of all that decides a build's result. Nothing if that cannot be known for certain.
std::optional<std::string> build_key(const std::string& source, const std::string& options,
                                     const std::vector<Device>& devices,
                                     const os::Environment& environment);

}  // namespace anycl::runtime
