// Adds up the buffers, images and shared virtual memory that the program holds.
#pragma once

#include <mutex>
#include <unordered_map>

#include "layers/call.hpp"
#include "layers/messages.hpp"

namespace anycl::layers::trace {

class MemoryMeter {
public:
    explicit MemoryMeter(Sink& sink) : sink_(sink) {}

    /// A release counts before it is forwarded, as another thread may get the address at once.
    void before(const Call& call);
    /// Takes a successful call.
    void after(const Call& call);
    void forget();

private:
    struct Allocation {
        std::uint64_t bytes = 0;
        /// The buffer whose memory a sub-buffer or an image uses, and keeps alive.
        Word parent = 0;
        std::uint64_t references = 1;
    };

    void add(Word handle, const Allocation& allocation);
    void retain(Word handle);
    void release(Word handle);

    Sink& sink_;
    std::mutex mutex_;
    std::unordered_map<Word, Allocation> allocations_;
    std::uint64_t total_ = 0;
};

}  // namespace anycl::layers::trace
