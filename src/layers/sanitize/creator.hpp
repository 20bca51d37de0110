// Forwards the calls that create objects, and makes the record of each.
#pragma once

#include <atomic>

#include "layers/sanitize/buffers.hpp"
#include "layers/sanitize/state.hpp"

namespace anycl::layers::sanitize {

class Creator {
public:
    /// Without `receipts`, contexts get no guard zones.
    Creator(State& state, Buffers& buffers, std::span<Receipt> receipts)
        : state_(state), buffers_(buffers), receipts_(receipts) {}

    void create(Call& call);

private:
    std::shared_ptr<Object> describe_new(const Call& call, ObjectKind kind, void* handle);
    std::shared_ptr<ProgramFacts> facts_of_new_program(const Call& call);

    State& state_;
    Buffers& buffers_;
    std::span<Receipt> receipts_;
    std::atomic<std::uint32_t> queue_count_{0};
};

}  // namespace anycl::layers::sanitize
