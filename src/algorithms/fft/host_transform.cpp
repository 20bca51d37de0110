// On a CPU the device's memory is the host's, so mapping it copies nothing. A host library then
// needs no plan, and is faster than kernels that were written for a GPU.
#include "algorithms/fft/axis_transform.hpp"
#include "array/memory/mapped_array.hpp"

namespace anycl::engine {
namespace {

/// Shared virtual memory is mapped only as a whole allocation, so it is copied instead.
void transform_copies(const AxisTransform& transform, const Array& input, const Array& output) {
    std::vector<std::byte> from(static_cast<std::size_t>(input.nbytes()));
    std::vector<std::byte> to(static_cast<std::size_t>(output.nbytes()));
    input.read(from);
    host_fft(transform, from, to);
    output.write(to);
}

void transform_mapped(const AxisTransform& transform, const Array& input, const Array& output) {
    MappedArray from(input, Access::read);
    MappedArray to(output, Access::write);
    // The later map is awaited first, so that one wait usually serves both.
    const HostMemory result = to.memory();
    const HostMemory values = from.memory();
    host_fft(transform, {values.data(), values.size()}, result);
    from.unmap();
    to.unmap();
}

}  // namespace

Array transform_on_host(const AxisTransform& transform, const Array& input) {
    Array output(input.placement(), transform.output_shape(), transform.output_type());
    if (input.storage()->svm() || output.storage()->svm()) {
        transform_copies(transform, input, output);
    } else {
        transform_mapped(transform, input, output);
    }
    return output;
}

}  // namespace anycl::engine
