// Stands in for OpenCL while VkFFT plans a transform and runs it once, and writes that run down as
// an FftPlan. So VkFFT's programs pass through the program cache, its scratch memory comes from the
// pool, and its launches are ordered like the engine's own.
#include <algorithm>
#include <cstdlib>
#include <deque>
#include <exception>
#include <unordered_map>

#include "algorithms/fft/fft_plan.hpp"
#include "algorithms/fft/vkfft.hpp"
#include "array/device/compiler_wait.hpp"
#include "dispatch/calls.hpp"
#include "os/numeric_locale.hpp"
#include "text/strings.hpp"

namespace anycl::engine::vkfft {
namespace {

/// A CPU offers more of both, but its compiler then takes very long over VkFFT's kernels.
constexpr std::int64_t max_fft_group_size = 1024;
constexpr std::int64_t max_fft_local_memory = 64 << 10;
/// With less, VkFFT unrolls whole transforms in one work-item, or overlooks the limit.
constexpr std::int64_t min_fft_group_size = 16;
/// NVIDIA's compiler keeps this much of the local memory for itself.
constexpr std::int64_t reserved_local_memory = 16;

/// This is what one of VkFFT's `cl_mem` stands for. It gets memory when planning first uses it, so
/// the only one that has none in the end is the scratch buffer.
struct RecordedBuffer {
    std::size_t size = 0;
    Buffer memory = {};
    FftPlan::Operand operand = FftPlan::Operand::scratch;
    bool is_counted = false;
};

/// This is what a `cl_program` and its only `cl_kernel` stand for. It is built at its first launch.
struct RecordedKernel {
    ProgramSource source;
    Kernel built = {};
    std::vector<RecordedBuffer*> arguments = {};
};

/// This is thrown if a kernel allows a smaller work-group than its device, and than the plan has.
struct GroupTooLarge {
    std::int64_t limit;
};

class PlanRecorder {
public:
    explicit PlanRecorder(const DeviceState& device_state) : device_state_(device_state) {}

    /// VkFFT would reduce a failure to a code. So the first one is kept for finish(), and all later
    /// work is left out.
    template <typename Work>
    cl_int attempt(const Work& work) {
        try {
            if (!failure_) work();
        } catch (...) {
            failure_ = std::current_exception();
        }
        return CL_SUCCESS;
    }

    RecordedBuffer& add(RecordedBuffer buffer) { return buffers_.emplace_back(std::move(buffer)); }
    RecordedKernel& add(RecordedKernel kernel) { return kernels_.emplace_back(std::move(kernel)); }

    void* allocate(std::size_t count, std::size_t size) {
        std::unique_ptr<void, Free> memory(std::calloc(count, size));
        void* address = memory.get();
        host_memory_[address] = std::move(memory);
        return address;
    }
    void deallocate(void* memory) { host_memory_.erase(memory); }

    const Buffer& memory_of(RecordedBuffer& buffer) const {
        if (!buffer.memory) buffer.memory = Buffer(context(), buffer.size);
        return buffer.memory;
    }

    /// Planning has a queue of its own, as it must not wait for the program's commands.
    const Queue& queue() {
        if (!queue_) queue_ = Queue(context(), device_state_.device);
        return queue_;
    }

    void start_recording() { is_recording_ = true; }

    void launch(RecordedKernel& kernel, const Range& range) {
        if (!kernel.built)
            kernel.built = ProgramBuild(device_state_, kernel.source).run().kernels[0];
        check_group(kernel.built, range.local_size());
        if (is_recording_) {
            record(kernel, range);
            return;
        }
        // The tables of Rader's and Bluestein's algorithms are transforms themselves.
        std::vector<Argument> arguments;
        for (RecordedBuffer* buffer : kernel.arguments) arguments.emplace_back(memory_of(*buffer));
        kernel.built.launch(queue(), range, arguments).wait();
    }

    FftPlan finish() {
        if (failure_) std::rethrow_exception(failure_);
        return std::move(plan_);
    }

private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };

    const Context& context() const { return device_state_.context_state->context; }

    /// NVIDIA's driver launches larger groups than it reports for a kernel.
    void check_group(const Kernel& kernel, const Extent& group) const {
        if (device_state_.traits.is_nvidia) return;
        const auto limit = kernel.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device_state_.device);
        if (group[0] * group[1] * group[2] > limit)
            throw GroupTooLarge{static_cast<std::int64_t>(limit)};
    }

    void record(const RecordedKernel& kernel, const Range& range) {
        FftPlan::Launch launch{kernel.built, range, {}};
        for (RecordedBuffer* buffer : kernel.arguments) {
            const auto size = static_cast<std::int64_t>(buffer->size);
            if (buffer->memory) {
                launch.arguments.emplace_back(buffer->memory);
                if (!std::exchange(buffer->is_counted, true)) plan_.table_bytes += size;
            } else {
                launch.arguments.emplace_back(buffer->operand);
                plan_.scratch_bytes = std::max(plan_.scratch_bytes, size);
            }
        }
        plan_.overwrites_input |= kernel.arguments.at(1)->operand == FftPlan::Operand::input;
        plan_.launches.push_back(std::move(launch));
    }

    const DeviceState& device_state_;
    Queue queue_;
    std::unordered_map<void*, std::unique_ptr<void, Free>> host_memory_;
    /// Their addresses are VkFFT's handles.
    std::deque<RecordedBuffer> buffers_;
    std::deque<RecordedKernel> kernels_;
    bool is_recording_ = false;
    FftPlan plan_;
    std::exception_ptr failure_;
};

thread_local PlanRecorder* recorder = nullptr;

cl_mem handle_for(RecordedBuffer& buffer) { return reinterpret_cast<cl_mem>(&buffer); }
RecordedBuffer& recorded(cl_mem buffer) { return *reinterpret_cast<RecordedBuffer*>(buffer); }
RecordedKernel& recorded(cl_kernel kernel) { return *reinterpret_cast<RecordedKernel*>(kernel); }

Request request_for(const DeviceState& device_state, const AxisTransform& transform,
                    std::int64_t max_group_size) {
    const DeviceTraits& traits = device_state.traits;
    const std::int64_t local_memory =
        traits.local_memory - (traits.is_nvidia ? reserved_local_memory : 0);
    return {
        .outer = static_cast<std::uint64_t>(transform.outer),
        .length = static_cast<std::uint64_t>(transform.length),
        .inner = static_cast<std::uint64_t>(transform.inner),
        .is_double = transform.spectrum_type == DType::complex128,
        .is_real = transform.is_real,
        .is_inverse = transform.is_inverse,
        .is_normalized = transform.is_normalized,
        .max_group_size = static_cast<std::uint64_t>(max_group_size),
        .max_local_memory =
            static_cast<std::uint64_t>(std::min(local_memory, max_fft_local_memory)),
        .is_nvidia = traits.is_nvidia,
        .device = device_state.device.raw(),
        .input = handle_for(recorder->add(RecordedBuffer{.operand = FftPlan::Operand::input})),
        .output = handle_for(recorder->add(RecordedBuffer{.operand = FftPlan::Operand::output}))};
}

}  // namespace

void start_recording() { recorder->start_recording(); }

void* allocate(std::size_t count, std::size_t size) { return recorder->allocate(count, size); }

void deallocate(void* memory) { recorder->deallocate(memory); }

cl_int get_device_info(cl_device_id device, cl_device_info name, std::size_t size, void* value,
                       std::size_t* size_returned) {
    return dispatch::calls.clGetDeviceInfo(device, name, size, value, size_returned);
}

cl_mem create_buffer(cl_context, cl_mem_flags, std::size_t size, void* content, cl_int* code) {
    cl_mem buffer = handle_for(recorder->add(RecordedBuffer{size}));
    *code = content ? write_buffer(buffer, size, content) : CL_SUCCESS;
    return buffer;
}

cl_int write_buffer(cl_mem buffer, std::size_t size, const void* from) {
    return recorder->attempt(
        [&] { recorder->queue().write(recorder->memory_of(recorded(buffer)), {from, size}); });
}

cl_int read_buffer(cl_mem buffer, std::size_t size, void* to) {
    return recorder->attempt(
        [&] { recorder->queue().read(recorder->memory_of(recorded(buffer)), {to, size}); });
}

cl_program create_program(cl_context, cl_uint, const char** source, const std::size_t* size,
                          cl_int* code) {
    *code = CL_SUCCESS;
    return reinterpret_cast<cl_program>(&recorder->add(RecordedKernel{{{*source, *size}}}));
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* code) {
    auto* kernel = reinterpret_cast<cl_kernel>(program);
    *code = recorder->attempt([&] {
        // VkFFT's own names tell a profiler's user nothing.
        const char* own_name = text::contains(name, "R2C") ? "anycl_fft_real" : "anycl_fft";
        ProgramSource& source = recorded(kernel).source;
        source.text.insert(0, text::concat("#define ", name, ' ', own_name, '\n'));
        source.kernels = {own_name};
    });
    return kernel;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t, const void* value) {
    // Sizes and offsets are compiled in, so every argument is a buffer.
    return recorder->attempt([&] {
        recorded(kernel).arguments.resize(index);
        recorded(kernel).arguments.push_back(&recorded(*static_cast<const cl_mem*>(value)));
    });
}

cl_int launch_kernel(cl_kernel kernel, const std::size_t* global, const std::size_t* local) {
    return recorder->attempt([&] {
        recorder->launch(recorded(kernel), Range(Extent({global, 3}), Extent({local, 3})));
    });
}

}  // namespace anycl::engine::vkfft

namespace anycl::engine {
namespace {

FftPlan record_with_groups_of(std::int64_t max_group_size, const DeviceState& device_state,
                              const AxisTransform& transform) {
    vkfft::PlanRecorder recorder(device_state);
    const char* error = nullptr;
    wait_for_compiler([&] {
        // VkFFT writes and reads its constants with the C library.
        const os::PlainNumericLocale locale;
        vkfft::recorder = &recorder;
        error = vkfft::plan_and_run(vkfft::request_for(device_state, transform, max_group_size));
        vkfft::recorder = nullptr;
    });
    FftPlan plan = recorder.finish();
    if (error) {
        throw Error("fft", CL_INVALID_OPERATION,
                    text::concat("VkFFT cannot plan a transform of length ", transform.length,
                                 " on '", device_state.traits.name, "': ", error));
    }
    return plan;
}

}  // namespace

FftPlan record_fft_plan(const DeviceState& device_state, const AxisTransform& transform) {
    auto max_group_size = std::min(device_state.traits.max_group_size, vkfft::max_fft_group_size);
    while (max_group_size >= vkfft::min_fft_group_size) {
        try {
            return record_with_groups_of(max_group_size, device_state, transform);
        } catch (const vkfft::GroupTooLarge& refusal) {
            max_group_size = std::min(refusal.limit, max_group_size / 2);
        }
    }
    return {.is_elementwise = true};
}

}  // namespace anycl::engine
