// Version 2 of cl_khr_icd. The loader asks for each function by name, and the driver keeps the
// loader's dispatch data, a pointer, in the second word of every object.
#pragma once

#include <functional>

#include "api/functions.hpp"
#include "dispatch/driver_table.hpp"
#include "os/files.hpp"

namespace anycl::dispatch::icd2 {

/// Returns whether either of the two slots that mark an ICD 2 driver holds the tag.
bool is_tagged(const api::Slots& table);

/// Collects the platform's functions and sets them as its dispatch data. `find` returns the
/// driver's function of a name. An error completes a sentence that starts with "it".
os::Outcome<api::Slots> attach(cl_platform_id platform, const api::Slots& table,
                               const TableReader& reader,
                               const std::function<void*(const char*)>& find);

/// Returns a table whose functions forward through each object's dispatch data. It serves platforms
/// that share a dispatch key but differ in their functions.
api::Table by_dispatch_data();

}  // namespace anycl::dispatch::icd2
