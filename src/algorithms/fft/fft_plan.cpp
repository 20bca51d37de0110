#include "algorithms/fft/fft_plan.hpp"

#include "array/device/submit.hpp"
#include "array/small_list.hpp"

namespace anycl::engine {

void FftPlan::run(const Array& input, const Array& output) const {
    const Stream& stream = stream_of(input.placement());
    ContextState& context_state = *stream.device_state().context_state;
    const Array workspace =
        scratch_bytes > 0 ? scratch(input.placement(), scratch_bytes, DType::uint8) : Array();
    // This is in the order of Operand.
    const std::array<Storage*, 3> storages{input.storage().get(), output.storage().get(),
                                           workspace.storage().get()};
    const auto storage_of = [&](const auto& argument) {
        return storages[static_cast<std::size_t>(std::get<Operand>(argument))];
    };

    for (const Launch& launch : launches) {
        // Each of VkFFT's kernels reads its first argument, and writes its second.
        const std::array uses{Use{storage_of(launch.arguments[1]), Access::write},
                              Use{storage_of(launch.arguments[0]), Access::read}};
        const std::size_t use_count = uses[0].storage == uses[1].storage ? 1 : 2;
        submit(stream, std::span(uses).first(use_count), {}, [&](WaitList after) {
            ++context_state.launch_count;
            SmallList<Argument, max_kernel_args> arguments;
            for (const auto& argument : launch.arguments) {
                const Buffer* table = std::get_if<Buffer>(&argument);
                arguments.push_back(table ? Argument(*table) : storage_of(argument)->argument());
            }
            const Kernel& kernel = stream.device_state().kernel_for(launch.kernel, arguments);
            if (context_state.needs_events)
                return kernel.launch(stream.queue(), launch.range, arguments, after);
            kernel.launch_without_event(stream.queue(), launch.range, arguments, after);
            return Event();
        });
    }
}

}  // namespace anycl::engine
