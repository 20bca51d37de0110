// Emulates fills. The pattern is staged in a buffer at once, as the program may free it on return.
#include <algorithm>
#include <bit>

#include "dispatch/emulation/bodies.hpp"
#include "dispatch/emulation/command.hpp"
#include "dispatch/emulation/pixel.hpp"

namespace anycl::dispatch::emulation {
namespace {

using Extent = std::array<std::size_t, 3>;

constexpr std::size_t largest_pattern = 128;
/// The most bytes that are staged from the host. A buffer then doubles them by copies within
/// itself, which an image cannot.
constexpr std::size_t staged_for_buffer = 64 << 10;
constexpr std::size_t staged_for_image = 4 << 20;

/// Stages `size` bytes of the repeated pattern. `size` must be a multiple of the pattern's size.
Owned<cl_mem> stage_repeated(const Command& command, std::span<const unsigned char> pattern,
                             std::size_t size) {
    std::vector<unsigned char> bytes(size);
    std::ranges::copy(pattern, bytes.data());
    for (std::size_t done = pattern.size(); done < size; done *= 2) {
        std::copy_n(bytes.data(), std::min(done, size - done), bytes.data() + done);
    }
    return command.stage(bytes);
}

/// Returns the image's size in the coordinates of origins and regions, where an array's index
/// follows the last dimension.
Extent extent_of(const Command& command, cl_mem image) {
    const auto size = [&](cl_image_info name) {
        return info<std::size_t>(command.calls().clGetImageInfo, image, name);
    };
    switch (command.type_of(image)) {
        case CL_MEM_OBJECT_IMAGE1D:
        case CL_MEM_OBJECT_IMAGE1D_BUFFER: return {size(CL_IMAGE_WIDTH), 1, 1};
        case CL_MEM_OBJECT_IMAGE1D_ARRAY:
            return {size(CL_IMAGE_WIDTH), size(CL_IMAGE_ARRAY_SIZE), 1};
        case CL_MEM_OBJECT_IMAGE2D: return {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), 1};
        case CL_MEM_OBJECT_IMAGE2D_ARRAY:
            return {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_ARRAY_SIZE)};
        case CL_MEM_OBJECT_IMAGE3D:
            return {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), size(CL_IMAGE_DEPTH)};
        default: throw Failure{CL_INVALID_MEM_OBJECT};
    }
}

bool fits(std::size_t offset, std::size_t size, std::size_t limit) {
    return offset <= limit && size <= limit - offset;
}

/// Covers the region with copies of as many whole rows, or whole slices, as are staged.
void copy_in_bands(Command& command, cl_mem image, std::span<const unsigned char> pixel,
                   const std::size_t* origin, const std::size_t* region) {
    const std::size_t row_size = region[0] * pixel.size();
    const std::size_t rows = std::clamp<std::size_t>(staged_for_image / row_size, 1, region[1]);
    const std::size_t slices =
        std::clamp<std::size_t>(staged_for_image / row_size / region[1], 1, region[2]);
    const auto staged = stage_repeated(command, pixel, row_size * rows * slices);
    for (std::size_t z = 0; z < region[2]; z += slices) {
        for (std::size_t y = 0; y < region[1]; y += rows) {
            const Extent corner{origin[0], origin[1] + y, origin[2] + z};
            const Extent band{region[0], std::min(rows, region[1] - y),
                              std::min(slices, region[2] - z)};
            command.step(command.calls().clEnqueueCopyBufferToImage, staged.get(), image,
                         std::size_t{0}, corner.data(), band.data());
        }
    }
}

}  // namespace

cl_int fill_buffer(const Route& route, cl_command_queue queue, cl_mem buffer, const void* pattern,
                   size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                   const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    require(fits(offset, size, command.size_of_buffer(buffer)), CL_INVALID_VALUE);
    require(pattern && std::has_single_bit(pattern_size) && pattern_size <= largest_pattern,
            CL_INVALID_VALUE);
    require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE);

    const auto copy = route.calls.clEnqueueCopyBuffer;
    std::size_t done = std::min(size, staged_for_buffer);
    if (size == 0) {
        command.no_op_step();
    } else {
        const auto staged = stage_repeated(
            command, {static_cast<const unsigned char*>(pattern), pattern_size}, done);
        command.step(copy, staged.get(), buffer, std::size_t{0}, offset, done);
    }
    while (done < size) {
        const std::size_t more = std::min(done, size - done);
        command.step(copy, buffer, buffer, offset, offset + done, more);
        done += more;
    }
    return command.finish(CL_COMMAND_FILL_BUFFER, event);
}

cl_int fill_image(const Route& route, cl_command_queue queue, cl_mem image, const void* colour,
                  const size_t* origin, const size_t* region, cl_uint wait_count,
                  const cl_event* waits, cl_event* event) {
    Command command(route, queue, wait_count, waits);
    const Extent extent = extent_of(command, image);
    require(colour && origin && region, CL_INVALID_VALUE);
    for (std::size_t axis = 0; axis < extent.size(); ++axis) {
        require(region[axis] > 0 && fits(origin[axis], region[axis], extent[axis]),
                CL_INVALID_VALUE);
    }

    const auto query = route.calls.clGetImageInfo;
    auto pixel = encode_pixel(info<cl_image_format>(query, image, CL_IMAGE_FORMAT), colour);
    if (pixel.empty()) refuse(route, "clEnqueueFillImage", "the image's format is a vendor's own");
    // Drivers differ on whether padding channels are stored.
    pixel.resize(info<std::size_t>(query, image, CL_IMAGE_ELEMENT_SIZE));
    require(!pixel.empty(), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    copy_in_bands(command, image, pixel, origin, region);
    return command.finish(CL_COMMAND_FILL_IMAGE, event);
}

}  // namespace anycl::dispatch::emulation
