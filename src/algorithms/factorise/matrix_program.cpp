#include "algorithms/factorise/matrix_program.hpp"

#include <algorithm>

#include "algorithms/group/group.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "array/types.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view matrices_source =
#include "matrices.cl.inc"
    ;

/// Narrower kernels would be more to build, and no faster.
constexpr std::int64_t min_block_width = 4;
constexpr std::int64_t small_teams_group = 64;
constexpr std::int64_t wide_panel = 256;

ProgramSource matrix_source(const MatrixKernelFile& file, DType dtype,
                            const MatrixKernelSizes& sizes, const DeviceTraits& traits) {
    const char* tiny =
        dtype.part() == DType::float32 ? "(FLT_MIN / FLT_EPSILON)" : "(DBL_MIN / DBL_EPSILON)";
    ProgramSource source{
        text::concat("#define T ", device_type(dtype), "\n#define P ", device_type(dtype.part()),
                     "\n#define ANYCL_IS_COMPLEX ", dtype.kind() == Kind::complex,
                     "\n#define ANYCL_TINY ", tiny, "\n#define ANYCL_TEAM ", sizes.team,
                     "\n#define ANYCL_WIDTH ", sizes.width, "\n#define ANYCL_ROWS ", sizes.rows,
                     '\n', matrices_source, file.shared, file.source),
        {file.kernel},
        traits.exact_options};
    if (file.second_kernel) source.kernels.emplace_back(file.second_kernel);
    return source;
}

}  // namespace

MatrixLayout::MatrixLayout(const Array& stack)
    : first(stack.offset() / stack.dtype().size()),
      matrix_stride(stack.strides()[0] / stack.dtype().size()),
      row_stride(stack.strides()[1] / stack.dtype().size()),
      column_stride(stack.strides()[2] / stack.dtype().size()) {}

MatrixProgram::MatrixProgram(const MatrixKernelFile& file, const Array& model,
                             const std::function<MatrixKernelSizes(std::int64_t)>& sizes_for)
    : stream_(stream_of(model.placement())) {
    DeviceState& device_state = stream_.device_state();
    const DeviceTraits& traits = device_state.traits;
    const DType dtype = model.dtype();
    for (std::int64_t max_group = traits.tuning.group;; max_group /= 2) {
        sizes_ = sizes_for(max_group);
        if (max_group > 1 && sizes_.local_elements * dtype.size() > traits.local_memory) continue;
        const CacheKey key(file.kernel, dtype, sizes_.group, sizes_.team, sizes_.width,
                           sizes_.rows);
        compiled_ = device_state.cached(key, [&] {
            return build_with_group_operations(matrix_source(file, dtype, sizes_, traits),
                                               device_state, sizes_.group);
        });
        // A kernel's largest work-group may be smaller than its device's, which only a build shows.
        if (sizes_.group <= compiled_->max_group_size) return;
    }
}

std::int64_t block_width_for(std::int64_t columns, std::int64_t max_group) {
    return std::min(std::clamp(bit_ceil(columns), min_block_width, max_block_width), max_group);
}

std::int64_t group_for_teams(std::int64_t team, std::int64_t max_group) {
    return std::max(team, std::min(small_teams_group, max_group));
}

MatrixKernelSizes strip_sizes(const Array& stack, std::int64_t height, std::int64_t max_group) {
    // This is half of the registers that a work-item can have on NVIDIA's GPUs.
    const std::int64_t item_bytes = stream_of(stack.placement()).traits().is_nvidia ? 512 : 256;
    const std::int64_t widest = block_width_for(columns_of(stack), max_group);
    const std::int64_t team = std::clamp(bit_ceil(rows_of(stack)), widest, max_group);
    const std::int64_t rows = bit_ceil(divide_up(height, team));
    return {group_for_teams(team, max_group), team,
            std::clamp<std::int64_t>(item_bytes / stack.dtype().size() / rows, 1, widest), rows};
}

std::int64_t panel_width_for(const Array& stack) {
    // A stack that fills the device has no need to save launches.
    const bool is_short =
        count_of(stack) * 16 <= stream_of(stack.placement()).traits().compute_units;
    return is_short ? wide_panel : max_block_width;
}

}  // namespace anycl::engine
