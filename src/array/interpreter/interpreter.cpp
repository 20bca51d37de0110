#include "array/interpreter/interpreter.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "array/interpreter/instruction_set.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view interpreter_source =
#include "interpreter.cl.inc"
    ;

constexpr std::int64_t max_argument_bytes = 4096;

/// Returns how many words the `anycl_task` struct has on this device.
std::size_t task_capacity(const DeviceTraits& traits) {
    const std::int64_t bytes = traits.tuning.ignores_parameter_limit
                                   ? max_argument_bytes
                                   : std::min(traits.parameter_bytes, max_argument_bytes);
    // One more pointer is left for what a driver passes by itself.
    const std::int64_t for_pointers = (std::int64_t{max_interpreted_arrays} + 1) * 8;
    return static_cast<std::size_t>(std::max<std::int64_t>(bytes - for_pointers, 0)) /
           sizeof(std::uint32_t);
}

ProgramSource source_of_interpreter(const DeviceTraits& traits) {
    KernelSpec spec{.name = "anycl_interpreter"};
    describe_instructions(spec, traits.has_float64);
    std::string arrays = "#define ANYCL_EACH_ARRAY(ANYCL_EACH)";
    for (std::size_t i = 0; i < max_interpreted_arrays; ++i)
        arrays += text::concat(" ANYCL_EACH(", i, ')');
    spec.declare(arrays + '\n');
    // The kernel does its own indexing, but source_of() needs some layout.
    StridedIndexer indexer(spec, {}, 1);
    indexer.classify(indexer.add_axes({}) - 1, false);
    Defines defines = indexer.defines();
    defines.insert(defines.end(),
                   {{"BLOCK", traits.uses_gpu_kernels ? 1 : traits.tuning.interpreter_block},
                    {"TASK_WORDS", static_cast<std::int64_t>(task_capacity(traits))},
                    {"OPCODE_BITS", opcode_bits},
                    {"FIELD_BITS", field_bits},
                    {"LOAD_OPCODE", load_opcode},
                    {"STORE_OPCODE", store_opcode}});
    return source_of(spec, traits, defines, interpreter_source);
}

/// The program has no kernel if its build failed.
std::shared_ptr<const CompiledProgram> interpreter_of(DeviceState& device_state) {
    return device_state.cached(CacheKey("interpreter"), [&] {
        const ProgramBuild build(device_state, source_of_interpreter(device_state.traits));
        try {
            return wait_for(build);
        } catch (const Error& error) {
            report_failed_build(error);
            return CompiledProgram();
        }
    });
}

/// One or more neighbouring axes, which all arrays step through as one.
struct MergedAxes {
    /// The innermost of the axes.
    std::int64_t axis;
    std::int64_t size;
};

/// Returns the dimensions in the memory order of the last output, with the innermost first.
SmallList<MergedAxes, Dims::capacity> dimensions_of(std::span<const KernelArg> args) {
    const Array& lead = *args.back().array;
    const Shape& shape = lead.shape();
    SmallList<std::int64_t, Dims::capacity> order;
    for (std::int64_t axis = 0; axis < std::ssize(shape); ++axis) {
        if (shape[axis] != 1) order.push_back(axis);
    }
    std::ranges::sort(order, {}, [&](std::int64_t axis) { return std::abs(lead.strides()[axis]); });

    SmallList<MergedAxes, Dims::capacity> dimensions;
    for (const std::int64_t axis : order) {
        MergedAxes* last = dimensions.size() == 0 ? nullptr : dimensions.end() - 1;
        const auto continues_last = [&](const KernelArg& arg) {
            if (!arg.array) return true;
            return shift_along(arg, shape, last->axis) == 0 && shift_along(arg, shape, axis) == 0 &&
                   stride_along(*arg.array, shape, axis) ==
                       stride_along(*arg.array, shape, last->axis) * last->size;
        };
        if (last && std::ranges::all_of(args, continues_last)) {
            last->size *= shape[axis];
        } else {
            dimensions.push_back({axis, shape[axis]});
        }
    }
    return dimensions;
}

/// Returns a scalar's bytes as an unsigned integer.
std::uint64_t bits_of_scalar(const Argument& scalar) {
    const auto read = [&](auto bits) -> std::uint64_t {
        std::memcpy(&bits, scalar.data(), sizeof bits);
        return bits;
    };
    switch (scalar.size()) {
        case 1: return read(std::uint8_t{});
        case 2: return read(std::uint16_t{});
        case 4: return read(std::uint32_t{});
        default: return read(std::uint64_t{});
    }
}

/// Fills the `anycl_task` struct that interpreter.cl describes.
class InterpreterTask {
public:
    InterpreterTask(const Bytecode& bytecode, std::span<const KernelArg> args, std::int64_t chunk,
                    std::size_t capacity)
        : capacity_(capacity) {
        const Array& lead = *args.back().array;
        const auto dimensions = dimensions_of(args);
        append(lead.size());
        append(chunk);
        append(std::ssize(dimensions));
        const std::size_t starts = size_;
        size_ += 3;
        for (const std::uint32_t instruction : bytecode.instructions) append_bits(instruction);

        mark(starts);
        for (const KernelArg& arg : args) {
            if (!arg.array) append_long(bits_of_scalar(arg.argument));
        }
        mark(starts + 1);
        for (const MergedAxes& dimension : dimensions) append(dimension.size);
        mark(starts + 2);
        for (const KernelArg& arg : args) {
            if (!arg.array) continue;
            append_long(static_cast<std::uint64_t>(arg.array->offset()));
            for (const MergedAxes& dimension : dimensions) {
                append(stride_along(*arg.array, lead.shape(), dimension.axis));
                append(shift_along(arg, lead.shape(), dimension.axis));
            }
        }
    }

    bool fits() const { return !has_overflowed_ && size_ <= capacity_; }
    Argument argument() const {
        return {Argument::Kind::raw, words_.data(), capacity_ * sizeof(std::uint32_t)};
    }

private:
    void mark(std::size_t position) { words_[position] = static_cast<std::uint32_t>(size_); }
    void append_bits(std::uint64_t bits) {
        if (size_ < capacity_) words_[size_] = static_cast<std::uint32_t>(bits);
        ++size_;
    }
    void append(std::int64_t number) {
        has_overflowed_ |= !std::in_range<std::int32_t>(number);
        append_bits(static_cast<std::uint64_t>(number));
    }
    void append_long(std::uint64_t bits) {
        append_bits(bits);
        append_bits(bits >> 32);
    }

    std::array<std::uint32_t, max_argument_bytes / sizeof(std::uint32_t)> words_{};
    std::size_t capacity_;
    std::size_t size_ = 0;
    bool has_overflowed_ = false;
};

}  // namespace

std::int64_t interpreter_work(const Bytecode& bytecode, std::int64_t elements,
                              const DeviceTraits& traits) {
    if (!traits.uses_gpu_kernels) return elements * bytecode.cost;
    // On a GPU, each instruction costs about what its dispatch does.
    return std::max(elements, traits.tuning.interpreter_latency_elements) *
           std::ssize(bytecode.instructions);
}

bool interpret(const Bytecode& bytecode, const Placement& placement,
               std::span<const KernelArg> args, std::string_view label) {
    const Stream& stream = stream_of(placement);
    const DeviceTraits& traits = stream.traits();
    const std::int64_t count = args.back().array->size();
    if (count == 0) return true;
    const std::int64_t chunk =
        traits.uses_gpu_kernels ? 1 : divide_up(count, chunk_count(traits, count * bytecode.cost));
    const InterpreterTask task(bytecode, args, chunk, task_capacity(traits));
    if (!task.fits()) return false;
    const auto compiled = interpreter_of(stream.device_state());
    if (compiled->kernels.empty()) return false;

    SmallList<LaunchArg, max_interpreted_arrays + 1> arguments;
    for (std::size_t i = 0; i < args.size(); ++i) {
        const bool is_output = i >= args.size() - bytecode.output_count;
        if (const Array* array = args[i].array)
            arguments.push_back(is_output ? overwriting(*array) : reading(*array));
    }
    while (arguments.size() < max_interpreted_arrays) arguments.push_back(Argument(nullptr));
    arguments.push_back(task.argument());
    const std::int64_t group =
        traits.uses_gpu_kernels ? std::min(traits.tuning.group, compiled->max_group_size) : 1;
    launch(stream, compiled->kernels[0], divide_up(count, chunk * group), group, arguments, {},
           label);
    return true;
}

}  // namespace anycl::engine
