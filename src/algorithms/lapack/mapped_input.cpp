#include "algorithms/lapack/mapped_input.hpp"

#include "array/binding_hooks.hpp"
#include "array/device/submit.hpp"
#include "runtime/call.hpp"

namespace anycl::engine {

bool MappedInput::is_worthwhile(const Array& array) {
    constexpr std::int64_t min_bytes = 1 << 18;
    return array.nbytes() >= min_bytes && !stream_of(array.placement()).traits().is_discrete &&
           array.storage()->svm() == nullptr;
}

MappedInput::MappedInput(const Array& array) : array_(array.contiguous()) {
    // This is the long wait, and it can be interrupted while nothing is mapped yet.
    wait_until_readable(array_);
    const Stream& stream = stream_of(array_.placement());
    const Use use = reading(array_);
    const auto command = submit(stream, {&use, 1}, {}, [&](WaitList after) {
        mapping_ = stream.queue().map(
            use.storage->buffer(), CL_MAP_READ, static_cast<std::size_t>(array_.offset()),
            static_cast<std::size_t>(array_.nbytes()), {.after = after, .blocking = false});
        return mapping_.event();
    });
    binding_hooks.run_slow([&] { command->event().wait(); });
    ContextState& context_state = use.storage->context_state();
    const auto lock = context_state.lock();
    context_state.failure_tracker.require_success(Commands{command});
}

MappedInput::~MappedInput() {
    // The unmapping counts as a read, so that later writes wait for it.
    const Use use = reading(array_);
    runtime::if_known([&] {
        return submit(stream_of(array_.placement()), {&use, 1}, {},
                      [&](WaitList after) { return mapping_.unmap(after); });
    });
}

}  // namespace anycl::engine
