#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include <anycl/context.hpp>

namespace anycl {

/// Shared virtual memory, which has one address on the host and on the devices (OpenCL 2.0).
/// Copies refer to the same memory. Unlike a buffer, it must outlast the commands that use it.
class Svm {
public:
    Svm() = default;
    /// Without CL_MEM_SVM_FINE_GRAIN_BUFFER, the host may touch the memory only while it is mapped.
    Svm(const Context& context, std::size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE,
        cl_uint alignment = 0);

    void* raw() const noexcept { return memory_.get(); }
    /// Returns the size in bytes.
    std::size_t size() const noexcept { return memory_ ? size_ : 0; }

    template <typename Element>
    std::span<Element> as() const {
        return {static_cast<Element*>(raw()), size() / sizeof(Element)};
    }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

}  // namespace anycl
