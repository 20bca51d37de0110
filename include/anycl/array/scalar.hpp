#pragma once

#include <array>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <anycl/array/dtype.hpp>

namespace anycl {

/// A scalar is a number on the host. A plain C++ number is weak, as a Python number is in NumPy: it
/// has a kind but takes the array's precision, so `floats * 0.5` stays float32.
class Scalar {
public:
    /// Makes a weak zero.
    Scalar() : dtype_(DType::int64), is_weak_(true) {}
    template <std::integral Number>
    Scalar(Number number) {
        if constexpr (std::same_as<Number, bool>) {
            *this = typed(number);
        } else if (std::is_unsigned_v<Number> && static_cast<std::int64_t>(number) < 0) {
            *this = weak(static_cast<std::uint64_t>(number));
        } else {
            *this = weak(static_cast<std::int64_t>(number));
        }
    }
    template <std::floating_point Number>
    Scalar(Number number) : Scalar(weak(static_cast<double>(number))) {}
    template <std::floating_point Part>
    Scalar(std::complex<Part> number) : Scalar(weak(std::complex<double>(number))) {}
    /// Copies the bytes of a number. This scalar is not weak, so it takes part in promotion as an
    /// array does.
    Scalar(DType dtype, const void* bytes);

    template <typename Number>
    static Scalar typed(const Number& number) {
        return {dtype_of<Number>, &number};
    }

    DType dtype() const { return dtype_; }
    bool is_weak() const { return is_weak_; }
    const void* data() const { return bytes_.data(); }

    /// Converts as NumPy's astype() does, except that a weak integer must fit.
    Scalar to(DType dtype) const;
    /// Whether this integer is in the range of an integer type.
    bool fits(DType dtype) const;

    template <typename Number>
    Number as() const {
        const Scalar converted = to(dtype_of<Number>);
        return *static_cast<const Number*>(converted.data());
    }

private:
    template <typename Number>
    static Scalar weak(const Number& number) {
        Scalar scalar = typed(number);
        scalar.is_weak_ = true;
        return scalar;
    }

    alignas(16) std::array<std::byte, 16> bytes_{};
    DType dtype_;
    bool is_weak_ = false;
};

}  // namespace anycl
