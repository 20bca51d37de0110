// A direct driver made of PoCL, which stands in for Apple's framework: it is no ICD, its handles
// are small numbers, and it has OpenCL 1.2, no float64, no out-of-order queue and groups of one
// work-item.
//
//   DIRECT_GROUPS=by-kernel  As on Apple's CPU, the device claims groups of 1024 x 1 x 1, while a
//                            kernel gets 128, or 1 if its program has a barrier.
//   DIRECT_TYPE=gpu          The device calls itself a GPU.
//   DIRECT_FAULT=crash       It crashes while it lists its devices.
//   DIRECT_FAULT=build       It builds no program.
#pragma once

#include <cstdlib>
#include <string_view>

#include "api/functions.hpp"

namespace anycl::test::direct {

const api::Table& pocl();

inline bool is_set(const char* variable, std::string_view value) {
    const char* actual = std::getenv(variable);
    return actual && actual == value;
}

/// Answers a query with these bytes.
cl_int answer(const void* bytes, size_t count, size_t capacity, void* value, size_t* size);

/// These put the functions that do more than relay into the table.
void add_queries(api::Table& table);
void add_programs(api::Table& table);

/// Returns the number of work-items that a group of this kernel may have.
size_t group_limit(cl_kernel kernel);

}  // namespace anycl::test::direct
