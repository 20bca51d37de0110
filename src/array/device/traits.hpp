// The properties of a device that the engine needs, queried once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <anycl/device.hpp>

#include "array/device/tuning.hpp"

namespace anycl::engine {

struct DeviceTraits {
    explicit DeviceTraits(const Device& device);

    std::string name;
    /// Chooses the kernel variant. The GPU's has many work-items that cooperate in work-groups, and
    /// the CPU's has a few that each take a long chunk. ANYCL_KERNEL_VARIANT=gpu or cpu overrides
    /// the device's type.
    bool uses_gpu_kernels;
    bool is_nvidia;
    /// NVIDIA's compute capability, such as 86 for 8.6. It is 0 for other vendors.
    std::int64_t compute_capability;
    bool is_pocl_cpu;
    /// Whether the driver is rusticl or Clover.
    bool is_mesa;
    bool has_float64;
    bool has_int64;
    bool has_int64_atomics;
    /// Whether transfers cross a bus, and so gain from pinned memory.
    bool is_discrete;
    std::int64_t compute_units;
    /// This is rounded down to a power of two.
    std::int64_t max_group_size;
    std::int64_t local_memory;
    std::int64_t global_memory;
    std::int64_t max_buffer_size;
    std::int64_t parameter_bytes;
    /// These build options make division and square roots round as NumPy's do, where the device
    /// can.
    std::string exact_options;
    Tuning tuning;
};

}  // namespace anycl::engine
