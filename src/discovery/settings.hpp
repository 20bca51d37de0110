// The environment variables that steer anycl. docs/loader.md describes them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "discovery/local_rank.hpp"
#include "os/environment.hpp"
#include "os/process.hpp"

namespace anycl::discovery {

namespace variable {
inline constexpr const char* cache_folder = "ANYCL_CACHE_DIR";
inline constexpr const char* devices = "ANYCL_DEVICES";
inline constexpr const char* fusion = "ANYCL_FUSION";
inline constexpr const char* group_operations = "ANYCL_GROUP_OPERATIONS";
inline constexpr const char* interpreter = "ANYCL_INTERPRETER";
inline constexpr const char* kernel_variant = "ANYCL_KERNEL_VARIANT";
/// This is the name that release 0.1 has for ANYCL_KERNEL_VARIANT.
inline constexpr const char* kernel_shape = "ANYCL_KERNEL_SHAPE";
inline constexpr const char* log = "ANYCL_LOG";
inline constexpr const char* probe_timeout = "ANYCL_PROBE_TIMEOUT";
inline constexpr const char* probing = "ANYCL_PROBING";
inline constexpr const char* quiet = "ANYCL_QUIET";
inline constexpr const char* sanitize_to = "ANYCL_SANITIZE_TO";
inline constexpr const char* strict = "ANYCL_STRICT";
inline constexpr const char* trace_to = "ANYCL_TRACE_TO";
inline constexpr const char* ocl_icd_debug = "OCL_ICD_DEBUG";
inline constexpr const char* default_platform = "OCL_ICD_DEFAULT_PLATFORM";
inline constexpr const char* khronos_trace = "OCL_ICD_ENABLE_TRACE";
inline constexpr const char* filenames = "OCL_ICD_FILENAMES";
inline constexpr const char* platform_sort = "OCL_ICD_PLATFORM_SORT";
inline constexpr const char* vendors = "OCL_ICD_VENDORS";
inline constexpr const char* layers = "OPENCL_LAYERS";
inline constexpr const char* layer_path = "OPENCL_LAYER_PATH";
inline constexpr const char* vendor_path = "OPENCL_VENDOR_PATH";
}  // namespace variable

/// The parsed values of those variables. An empty variable counts as unset.
struct Settings {
    explicit Settings(const os::Environment& environment);

    bool log = false;
    /// This silences the notices of a lost GPU and of a long wait for the compiler.
    bool quiet = false;
    bool strict = false;
    /// Whether small work on arrays may be interpreted until it repays a kernel of its own.
    bool interpreter = true;
    /// Whether array operations are deferred, so that they can be fused.
    bool fusion = true;
    /// This is set in the probe helper and its children, where a loader must offer no platform.
    bool probing = false;
    /// This is set under `anycl sanitize`, where pools and caches must hide nothing from it.
    bool sanitizing = false;
    bool sort_platforms = true;
    std::size_t default_platform = 0;
    os::Seconds probe_timeout{20};
    std::string devices;
    /// The local rank is read only if `devices` refers to it.
    std::optional<LocalRank> local_rank;
    /// The folder for caches, or empty if there is none.
    std::string cache_folder;

    /// One sentence for each value that made no sense and was ignored.
    std::vector<std::string> problems;
};

}  // namespace anycl::discovery
