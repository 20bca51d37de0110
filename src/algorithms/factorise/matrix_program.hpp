// Builds and launches the kernels of the factorisations. matrices.cl is the device's side.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <string_view>

#include "array/device/submit.hpp"

namespace anycl::engine {

/// No kernel holds more columns of a matrix than this. Splits at its multiples keep blocks aligned.
inline constexpr std::int64_t max_block_width = 32;

/// This mirrors anycl_layout in matrices.cl.
struct MatrixLayout {
    /// The stack has three axes, and its elements are aligned.
    explicit MatrixLayout(const Array& stack);

    std::int64_t first;
    std::int64_t matrix_stride;
    std::int64_t row_stride;
    std::int64_t column_stride;
};

/// These are compiled into a kernel, whose file says what they mean. All are powers of two.
struct MatrixKernelSizes {
    std::int64_t group;
    std::int64_t team;
    std::int64_t width;
    std::int64_t rows = 1;
    /// The kernel's local memory takes at most so many elements.
    std::int64_t local_elements = 0;
};

struct MatrixKernelFile {
    std::string_view source;
    const char* kernel;
    const char* second_kernel = nullptr;
    /// This precedes the source, for files that share more than matrices.cl.
    std::string_view shared = {};
};

class MatrixProgram {
public:
    /// `sizes_for` chooses the sizes, given the largest work-group that they may have. That limit
    /// is halved until the program fits the device.
    MatrixProgram(const MatrixKernelFile& file, const Array& model,
                  const std::function<MatrixKernelSizes(std::int64_t)>& sizes_for);

    const MatrixKernelSizes& sizes() const { return sizes_; }
    /// Runs one of the file's kernels, with a team for each task.
    void run_teams(std::int64_t tasks, std::initializer_list<LaunchArg> arguments,
                   std::size_t kernel = 0) const {
        launch(stream_, compiled_->kernels[kernel], divide_up(tasks * sizes_.team, sizes_.group),
               sizes_.group, arguments);
    }

private:
    const Stream& stream_;
    MatrixKernelSizes sizes_{};
    std::shared_ptr<const CompiledProgram> compiled_;
};

/// Returns the width of the kernel that takes so many columns, or its share of them.
std::int64_t block_width_for(std::int64_t columns, std::int64_t max_group);
/// Returns the size of a work-group of such teams. It is small, as each barrier holds up all teams.
std::int64_t group_for_teams(std::int64_t team, std::int64_t max_group);

/// Returns the sizes of a kernel whose team holds a strip of a stack in registers. The taller the
/// strip is, the fewer of its columns fit.
MatrixKernelSizes strip_sizes(const Array& stack, std::int64_t height, std::int64_t max_group);
/// Returns the width of a panel, within which each strip updates the later columns itself. That
/// takes fewer launches than splitting the panel for matrix products, but reads the strip once for
/// each column.
std::int64_t panel_width_for(const Array& stack);

/// Returns the length of the first of the two parts into which a recursion splits its range.
inline std::int64_t first_half_of(std::int64_t length) { return bit_ceil(length) / 2; }

}  // namespace anycl::engine
