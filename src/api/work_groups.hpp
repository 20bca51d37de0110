// The rules that a launch's work-group must keep.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <anycl/opencl.hpp>

namespace anycl::api {

/// The limits for one kernel on one device.
struct WorkGroupLimits {
    std::string device;
    /// These are zeros if the kernel's source requires no size.
    std::array<std::size_t, 3> required_size{};
    std::size_t work_items = 0;
    std::vector<std::size_t> sizes;
    std::uint64_t local_memory_used = 0;
    std::uint64_t local_memory = 0;
};

/// Returns the rule that explains a launch's error, or an empty string if no known one does.
/// `local` is empty if the launch left the size to the driver.
std::string broken_work_group_rule(cl_int error, std::span<const std::size_t> global,
                                   std::span<const std::size_t> local,
                                   const WorkGroupLimits& limits);

}  // namespace anycl::api
