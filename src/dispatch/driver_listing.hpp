// Queries a driver's platforms and devices, without trusting the sizes that it reports.
#pragma once

#include <string>

#include "api/functions.hpp"
#include "discovery/listing.hpp"

namespace anycl::dispatch {

/// These return an empty string if the query fails.
std::string platform_text(const api::Table& driver, cl_platform_id platform,
                          cl_platform_info query);
std::string device_text(const api::Table& driver, cl_device_id device, cl_device_info query);

discovery::DeviceListing describe_device(const api::Table& driver, cl_device_id device);

}  // namespace anycl::dispatch
