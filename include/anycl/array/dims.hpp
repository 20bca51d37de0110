#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>

namespace anycl {

/// Holds one number for each dimension of an array, without a heap allocation.
class Dims {
public:
    static constexpr std::size_t capacity = 16;

    // NOLINTNEXTLINE(modernize-use-equals-default): that would zero the numbers
    Dims() {}
    Dims(std::int64_t only) { push_back(only); }
    Dims(std::initializer_list<std::int64_t> values) {
        for (const std::int64_t value : values) push_back(value);
    }
    static Dims filled(std::size_t size, std::int64_t value) {
        Dims dims;
        while (dims.size() < size) dims.push_back(value);
        return dims;
    }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    std::int64_t& operator[](std::size_t index) { return values_[index]; }
    std::int64_t operator[](std::size_t index) const { return values_[index]; }
    std::int64_t back() const { return values_[size_ - 1]; }
    std::int64_t* begin() { return values_.data(); }
    std::int64_t* end() { return begin() + size_; }
    const std::int64_t* begin() const { return values_.data(); }
    const std::int64_t* end() const { return begin() + size_; }

    void push_back(std::int64_t value) {
        if (size_ == capacity) refuse_more();
        values_[size_++] = value;
    }
    void clear() { size_ = 0; }
    void insert(std::size_t index, std::int64_t value) {
        push_back(value);
        std::rotate(begin() + index, end() - 1, end());
    }
    void erase(std::size_t index) {
        std::rotate(begin() + index, begin() + index + 1, end());
        --size_;
    }

    std::int64_t product() const {
        std::int64_t product = 1;
        for (const std::int64_t value : *this) product *= value;
        return product;
    }
    /// Formats the numbers as Python writes a tuple: "(3, 4)".
    std::string to_string() const;

    friend bool operator==(const Dims& left, const Dims& right) {
        return std::ranges::equal(left, right);
    }

private:
    [[noreturn]] static void refuse_more();

    // Each operation makes several of these, so the unused numbers are left unset.
    union {
        std::array<std::int64_t, capacity> values_;
    };
    std::size_t size_ = 0;
};

using Shape = Dims;
/// Strides are in bytes.
using Strides = Dims;
/// A negative axis counts from the last.
using Axes = Dims;

/// The last dimension is contiguous in C order, and the first in Fortran order.
enum class Order { c, fortran };

/// Returns the shape that both broadcast to, by NumPy's rule.
Shape broadcast_shapes(const Shape& first, const Shape& second);

}  // namespace anycl
