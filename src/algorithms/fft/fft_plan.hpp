// A plan is the list of kernel launches that VkFFT made for one transform. It holds nothing of
// VkFFT's, and no array, so any thread may run it on any queue of its device.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "algorithms/fft/axis_transform.hpp"
#include "array/device/state.hpp"

namespace anycl::engine {

struct FftPlan {
    /// The memory that each run supplies.
    enum class Operand : std::uint8_t { input, output, scratch };

    struct Launch {
        Kernel kernel;
        Range range;
        /// A buffer is a table of constants, such as the twiddle factors.
        std::vector<std::variant<Operand, Buffer>> arguments;
    };

    /// Both arrays must start at the beginning of their memory. For a complex transform they may
    /// be the same.
    void run(const Array& input, const Array& output) const;

    std::vector<Launch> launches;
    std::int64_t scratch_bytes = 0;
    std::int64_t table_bytes = 0;
    /// A long inverse real transform first rearranges its input, in place.
    bool overwrites_input = false;
    /// The device's work-groups are too small for VkFFT, so there is nothing to launch.
    bool is_elementwise = false;
};

/// Has VkFFT plan a transform, and builds its kernels. A real one must have `inner` = 1.
FftPlan record_fft_plan(const DeviceState& device_state, const AxisTransform& transform);

/// Runs the plan on a signal whose spectrum is known, and waits for the verdict.
bool passes_trial(const FftPlan& plan, const AxisTransform& transform, const Placement& placement);

}  // namespace anycl::engine
