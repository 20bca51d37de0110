// Householder QR on the device.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Holds the factorisations of a stack with three axes and at least one element. Q is kept as a
/// product of reflections I - tau v v^H, with LAPACK's signs.
class StackedQr {
public:
    explicit StackedQr(const Array& matrices);

    /// Returns so many rows of R, in C order.
    Array r(std::int64_t rows) const;
    /// Returns so many columns of Q, in C order.
    Array q(std::int64_t columns) const;
    /// Returns R on and above the diagonal, and the vectors v below it.
    Array packed() const;
    Array taus() const { return taus_.slice({Ellipsis{}, 0}); }

    /// Waits for the device, and says whether underflow may have spoilt a small element on the
    /// diagonal of R. The argument is the stack that was factored.
    bool may_have_underflowed(const Array& matrices) const;

    /// These multiply a stack from the left, in place. It has this one's count, type and rows, and
    /// aligned elements.
    void apply_q(const Array& target) const;
    void apply_q_adjoint(const Array& target) const;

private:
    void factor(std::int64_t first, std::int64_t end) const;
    std::int64_t factor_strip(std::int64_t first, std::int64_t end) const;
    void factor_tall_panel(std::int64_t first, std::int64_t end) const;
    void reflect(std::int64_t first, std::int64_t end, bool is_adjoint, const Array& target) const;

    /// These powers of two have multiplied the columns of `reduced_`.
    Array scales_;
    Array reduced_;
    Array vectors_;
    /// Each matrix has one column of these.
    Array taus_;
};

}  // namespace anycl::engine
