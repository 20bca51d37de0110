// Version 2 of cl_khr_icd: the loader asks for each function by name, and the driver keeps a
// pointer of the loader's in the second word of every object.
#pragma once

#include <functional>

#include "api/functions.hpp"
#include "dispatch/driver_table.hpp"
#include "os/files.hpp"

namespace anycl::dispatch::icd2 {

/// Whether either of the two slots that mark such a driver holds the tag.
bool is_tagged(const api::Slots& table);

/// Collects the platform's functions and registers them with the driver.
/// `find` gives the driver's function of a name. The error is in words that follow "it".
os::Outcome<api::Slots> attach(cl_platform_id platform, const api::Slots& table,
                               const TableReader& reader,
                               const std::function<void*(const char*)>& find);

/// For platforms that share a first word but differ in their functions: a table whose functions
/// go by the second word instead.
api::Table by_second_word();

}  // namespace anycl::dispatch::icd2
