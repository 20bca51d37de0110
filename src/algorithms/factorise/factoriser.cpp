#include "algorithms/factorise/factoriser.hpp"

#include <algorithm>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/shapes.hpp>

#include "algorithms/factorise/cholesky.hpp"
#include "algorithms/factorise/householder.hpp"
#include "algorithms/factorise/lu.hpp"
#include "algorithms/factorise/triangular.hpp"
#include "algorithms/lapack/host_lapack.hpp"
#include "algorithms/linalg/stacks.hpp"
#include "algorithms/linalg/tall_matrices.hpp"
#include "array/device/state.hpp"

namespace anycl::engine {
namespace {

bool is_single_precision(const Array& array) { return array.dtype().part() == DType::float32; }

/// Takes a second attempt at matrices whose factorisation has left the range of the kernels. Like
/// NumPy, it computes in double precision: on the device if that gains range, and else on the host.
class SecondAttempt {
public:
    SecondAttempt(const Array& matrices, const Factoriser& on_device)
        : part_(matrices.dtype().part()),
          widens_(is_single_precision(matrices) &&
                  stream_of(matrices.placement()).traits().has_float64),
          factoriser_(widens_ ? &on_device : find_host_lapack()) {}

    explicit operator bool() const { return factoriser_ != nullptr; }
    const Factoriser* operator->() const { return factoriser_; }

    Array widened(const Array& argument) const {
        return widens_ ? in_double_precision(argument) : argument;
    }
    /// A null array stays null.
    Array narrowed(const Array& result) const {
        if (!result.storage()) return result;
        const bool is_complex = result.dtype().kind() == Kind::complex;
        return cast_if_needed(result, is_complex ? promote(part_, DType::complex64) : part_);
    }

private:
    DType part_;
    bool widens_;
    const Factoriser* factoriser_;
};

/// Each function enqueues all its work before it waits for a verdict, so that the device never
/// idles. LU in double precision needs no second attempt, as it has the range of NumPy's.
class DeviceFactoriser final : public Factoriser {
public:
    Array solve(const Array& matrices, const Array& sides) const override {
        const StackedLu lu(matrices);
        Array solutions = solve_with_lu(lu.factors, lu.permutations, sides);
        if (is_single_precision(matrices)) {
            if (is_true(lu.stayed_in_range() & all(isfinite(solutions)))) return solutions;
            if (const SecondAttempt again{matrices, *this})
                return again.narrowed(again->solve(again.widened(matrices), again.widened(sides)));
        }
        require_nonzero_diagonals(lu.factors, singular_message);
        return solutions;
    }

    Array inv(const Array& matrices) const override {
        return solve(matrices, identities(matrices, rows_of(matrices), rows_of(matrices)));
    }

    Array det(const Array& matrices) const override {
        const StackedLu lu(matrices);
        Array values = lu.determinants().values;
        if (!is_single_precision(matrices) || is_true(lu.stayed_in_range())) return values;
        const SecondAttempt again(matrices, *this);
        return again ? again.narrowed(again->det(again.widened(matrices))) : values;
    }

    linalg::SignAndLogarithm slogdet(const Array& matrices) const override {
        const StackedLu lu(matrices);
        linalg::SignAndLogarithm parts = lu.determinants().parts;
        if (!is_single_precision(matrices) || is_true(lu.stayed_in_range())) return parts;
        const SecondAttempt again(matrices, *this);
        if (!again) return parts;
        parts = again->slogdet(again.widened(matrices));
        return {again.narrowed(parts.sign), again.narrowed(parts.logarithm)};
    }

    Array cholesky(const Array& matrices) const override { return cholesky_on_device(matrices); }

    linalg::Qr qr(const Array& matrices, linalg::QrMode mode) const override {
        const StackedQr factored(matrices);
        const std::int64_t inner = mode == linalg::QrMode::complete
                                       ? rows_of(matrices)
                                       : std::min(rows_of(matrices), columns_of(matrices));
        linalg::Qr factors{mode == linalg::QrMode::r ? Array() : factored.q(inner),
                           factored.r(inner)};
        if (!factored.may_have_underflowed(matrices)) return factors;
        const SecondAttempt again(matrices, *this);
        if (!again) return factors;
        factors = again->qr(again.widened(matrices), mode);
        return {again.narrowed(factors.q), again.narrowed(factors.r)};
    }

    linalg::RawQr qr_raw(const Array& matrices) const override {
        const StackedQr factored(matrices);
        linalg::RawQr raw{matrix_transpose(factored.packed()).contiguous(), factored.taus()};
        if (!factored.may_have_underflowed(matrices)) return raw;
        const SecondAttempt again(matrices, *this);
        if (!again) return raw;
        raw = again->qr_raw(again.widened(matrices));
        return {again.narrowed(raw.h), again.narrowed(raw.tau)};
    }
};

}  // namespace

bool prefers_host_lapack(const Array& array) {
    return !stream_of(array.placement()).traits().uses_gpu_kernels && find_host_lapack() != nullptr;
}

const Factoriser& factoriser_for(const Array& array) {
    static const DeviceFactoriser on_device;
    if (prefers_host_lapack(array)) return *find_host_lapack();
    return on_device;
}

}  // namespace anycl::engine
