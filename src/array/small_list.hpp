#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "array/errors.hpp"

namespace anycl::engine {

/// A list of plain values on the stack. Unlike a SmallVector it refuses
/// to grow past its capacity, and is itself trivially copyable.
template <typename Value, std::size_t Capacity>
    requires std::is_trivially_copyable_v<Value>
class SmallList {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): the storage stays uninitialised
    SmallList() {}

    void push_back(const Value& value) {
        if (size_ == Capacity)
            refuse(ErrorKind::value,
                   "the operation has too many operands, indices or dimensions; the limit is ",
                   Capacity);
        std::construct_at(&values_[size_++], value);
    }

    std::size_t size() const { return size_; }
    Value* data() { return values_; }
    const Value* data() const { return values_; }
    Value* begin() { return values_; }
    Value* end() { return values_ + size_; }
    const Value* begin() const { return values_; }
    const Value* end() const { return values_ + size_; }
    Value& operator[](std::size_t index) { return values_[index]; }
    const Value& operator[](std::size_t index) const { return values_[index]; }

private:
    union {
        Value values_[Capacity];
    };
    std::size_t size_ = 0;
};

}  // namespace anycl::engine
