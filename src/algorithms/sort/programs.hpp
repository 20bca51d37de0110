// Builds the kernels of each sorting method, with sizes that fit the device.
#pragma once

#include <cstdint>
#include <memory>

#include "array/device/state.hpp"

namespace anycl::engine {

/// Each method is named after its kernel file.
enum class SortMethod { rows_cpu, radix_cpu, network, radix_gpu, sweep };

/// These become the macros that the first lines of keys.cl describe.
struct SortTypes {
    DType key;
    std::int64_t value_size;
    bool is_wide;
};

struct SortProgram {
    SortMethod method;
    std::int64_t group = 1;
    /// This is the number of keys for each work-item in a tile, or on a CPU in a write-combining
    /// buffer.
    std::int64_t items = 1;
    /// This is the number of bits in a radix digit.
    std::int64_t bits = 8;
    std::shared_ptr<const CompiledProgram> compiled = {};

    std::int64_t bins() const { return std::int64_t{1} << bits; }
    std::int64_t tile() const { return group * items; }
};

/// Returns the bits of a float type's infinity, and 0 for any other type.
std::int64_t bits_of_infinity(DType dtype);

/// A device whose work-groups are smaller than a warp gets radix_cpu in place of a GPU's radix
/// sort.
SortProgram sort_program(DeviceState& device_state, const Tuning& tuning, SortMethod method,
                         SortTypes types);

}  // namespace anycl::engine
