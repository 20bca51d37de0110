// Lets the host read an array where it lies, on a device that shares the host's memory.
#pragma once

#include <anycl/array/array.hpp>
#include <anycl/mapping.hpp>

namespace anycl::engine {

class MappedInput {
public:
    /// Whether the array can be mapped, and is large enough for that to beat a copy.
    static bool is_worthwhile(const Array& array);

    /// Waits for the array's elements. They must not be written while this object lives.
    explicit MappedInput(const Array& array);
    MappedInput(const MappedInput&) = delete;
    MappedInput& operator=(const MappedInput&) = delete;
    ~MappedInput();

    /// The elements are in C order, and may only be read.
    void* data() const { return mapping_.raw(); }

private:
    Array array_;
    Mapping mapping_;
};

}  // namespace anycl::engine
