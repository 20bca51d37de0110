// Lets the host use an array where it lies, which costs no copy on a device that shares its memory.
#pragma once

#include <anycl/mapping.hpp>

#include "array/device/submit.hpp"

namespace anycl::engine {

/// Maps a contiguous array over a buffer. The map and the unmap are ordered like any other commands
/// on it.
class MappedArray {
public:
    MappedArray(Array array, Access access);
    MappedArray(const MappedArray&) = delete;
    MappedArray& operator=(const MappedArray&) = delete;
    ~MappedArray();

    /// Waits for the map, and throws if it or the array's producer failed.
    HostMemory memory() const;
    /// Unlike the destructor, this reports a failure.
    std::shared_ptr<const Command> unmap();

private:
    Array array_;
    const Stream& stream_;
    Use use_;
    Mapping mapping_;
    std::shared_ptr<const Command> command_;
};

}  // namespace anycl::engine
