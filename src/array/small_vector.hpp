#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <vector>

namespace anycl::engine {

/// A vector of plain values that allocates only when it grows past `InlineCapacity`.
template <typename Value, std::size_t InlineCapacity>
    requires std::is_trivially_copyable_v<Value>
class SmallVector {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): the inline storage stays uninitialised
    SmallVector() {}

    void push_back(const Value& value) { emplace_back(value); }
    /// The arguments may refer to the vector's own values.
    template <typename... Arguments>
    void emplace_back(const Arguments&... arguments) {
        if (spilled_.empty() && size_ < InlineCapacity) {
            std::construct_at(&inline_[size_], arguments...);
        } else {
            if (spilled_.empty()) {
                spilled_.reserve(4 * InlineCapacity);
                spilled_.assign(inline_, inline_ + InlineCapacity);
            }
            spilled_.emplace_back(arguments...);
        }
        ++size_;
    }
    Value pop_back() {
        const Value last = (*this)[--size_];
        if (!spilled_.empty()) spilled_.pop_back();
        return last;
    }

    std::size_t size() const { return size_; }
    Value* begin() { return spilled_.empty() ? inline_ : spilled_.data(); }
    Value* end() { return begin() + size_; }
    const Value* begin() const { return spilled_.empty() ? inline_ : spilled_.data(); }
    const Value* end() const { return begin() + size_; }
    Value& operator[](std::size_t index) { return begin()[index]; }
    const Value& operator[](std::size_t index) const { return begin()[index]; }

private:
    union {
        Value inline_[InlineCapacity];
    };
    std::vector<Value> spilled_;
    std::size_t size_ = 0;
};

}  // namespace anycl::engine
