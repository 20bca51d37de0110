// OpenCL's functions: the dispatch table's layout, and what is known about each slot.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <CL/cl_egl.h>
#include <CL/cl_gl.h>

#include <anycl/opencl.hpp>

#include "api/direct3d.hpp"
#include "api/version.hpp"

// OpenCL 3.1 is newer than the headers of Debian 12 and Ubuntu 24.04.
#ifndef CL_VERSION_3_1
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): a macro defines it.
extern "C" CL_API_ENTRY cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(
    cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
    const size_t* global_size, size_t* local_size);
#endif

namespace anycl::api {

/// The ICD dispatch table, which the first word of every OpenCL object points to.
struct Table {
#define ANYCL_FUNCTION(name, ...) decltype(&::name) name;
#define ANYCL_DIRECT3D(name) direct3d::name name;
#include "api/functions.def"
};

inline constexpr std::size_t slot_count = sizeof(Table) / sizeof(void*);

/// A table seen by slot number. Convert with std::bit_cast.
using Slots = std::array<void*, slot_count>;

/// A function's position in the table.
#define ANYCL_SLOT(name) (offsetof(::anycl::api::Table, name) / sizeof(void*))

struct Function {
    const char* name = "";
    /// The OpenCL version that introduced the function, which is also its ELF symbol version.
    Version since;
    /// The extension that defines the function, or empty for a core function.
    std::string_view extension;
    /// Whether the loader exports the function. It exports all but Direct3D's.
    bool exported = false;

    constexpr bool is_core() const { return exported && extension.empty(); }
};

/// All functions, indexed by slot.
inline constexpr std::array<Function, slot_count> functions{{
#define ANYCL_FUNCTION(name, parameters, major, minor, extension) \
    {#name, {major, minor}, extension, true},
#define ANYCL_DIRECT3D(name) {#name, {}, direct3d::extension_of(#name)},
#include "api/functions.def"
}};

/// Returns the exported function of that name, or null.
const Function* find_function(std::string_view name);

/// Like find_function(), but also finds the Direct3D functions.
const Function* find_in_table(std::string_view name);

inline std::size_t slot_of(const Function& function) { return &function - functions.data(); }

/// Returns how many slots a driver of this version must have. The table has no length field.
std::size_t guaranteed_slots(Version version);

}  // namespace anycl::api
