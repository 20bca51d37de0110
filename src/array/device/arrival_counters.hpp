#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include <anycl/buffer.hpp>

namespace anycl::engine {

/// Counters in which the work-groups of a kernel count themselves, to find the last to finish. Each
/// kernel finds them at zero and leaves them so, which needs an in-order queue.
class ArrivalCounters {
public:
    static constexpr std::int64_t count = 1024;

    /// Returns the buffer of `uint` counters, which the first call creates.
    const Buffer& buffer(const Context& context) {
        const std::scoped_lock lock(mutex_);
        if (!buffer_) buffer_ = Buffer(context, std::vector<cl_uint>(count));
        return buffer_;
    }

private:
    std::mutex mutex_;
    Buffer buffer_;
};

}  // namespace anycl::engine
