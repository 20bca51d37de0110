// Arrays that are filled with a constant or with evenly spaced numbers.
#include <cmath>
#include <compare>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>

#include "array/codegen/elementwise.hpp"
#include "array/codegen/expr_emitter.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Returns the vector whose element i is start + i * step, computed in `exact` and then converted.
Array progression(const Placement& placement, std::int64_t count, const Scalar& start,
                  const Scalar& step, DType exact, DType dtype) {
    Array result(placement, count, dtype);
    const KernelSpec& spec =
        built_in_spec(CacheKey("progression", exact, dtype), [&](KernelSpec& made) {
            const std::string type = device_type(exact);
            made.value("start", exact).value("step", exact).write("element", dtype);
            made.body(text::concat("const ", type, " exact = start + (", type,
                                   ")i * step;\nelement = ", converted("exact", exact, dtype)));
            made.name = "anycl_arange";
        });
    launch_elementwise(spec, placement, count, {start.to(exact), step.to(exact), result});
    return result;
}

DType widest_real(const Placement& placement) {
    return stream_of(placement).traits().has_float64 ? DType::float64 : DType::float32;
}

/// Holds any int64 or uint64. The bits are in two's complement, so comparing the members in order
/// compares the numbers.
struct WideInteger {
    explicit WideInteger(const Scalar& number)
        : is_non_negative(number.as<double>() >= 0),
          bits(Scalar(number.dtype(), number.data()).as<std::uint64_t>()) {}
    auto operator<=>(const WideInteger&) const = default;

    bool is_non_negative;
    std::uint64_t bits;
};

/// Counts in integer arithmetic, as a double would lose the low bits of large bounds.
std::uint64_t count_integer_steps(const WideInteger& start, const WideInteger& stop,
                                  const WideInteger& step) {
    const auto [low, high] = step.is_non_negative ? std::pair(start, stop) : std::pair(stop, start);
    if (low >= high) return 0;
    if (high.is_non_negative && !low.is_non_negative && high.bits >= low.bits)
        refuse(ErrorKind::overflow, "the range is wider than any integer type");
    return (high.bits - low.bits - 1) / (step.is_non_negative ? step.bits : 0 - step.bits) + 1;
}

std::int64_t count_steps(const Scalar& start, const Scalar& stop, const Scalar& step,
                         bool is_inexact) {
    constexpr std::uint64_t most_steps = std::uint64_t{1} << 61;
    if (step.as<double>() == 0) refuse(ErrorKind::value, "the step must not be zero");
    std::uint64_t count = most_steps;
    if (is_inexact) {
        const double span = stop.as<double>() - start.as<double>();
        const double steps = span / step.as<double>();
        // A step so long that the quotient underflows still leaves the start.
        if (steps == 0) return span != 0 && !std::signbit(steps) ? 1 : 0;
        if (steps < 0x1p61) count = static_cast<std::uint64_t>(std::max(std::ceil(steps), 0.0));
    } else {
        count = count_integer_steps(WideInteger(start), WideInteger(stop), WideInteger(step));
    }
    if (count >= most_steps) refuse(ErrorKind::value, "the range has too many elements");
    return static_cast<std::int64_t>(count);
}

}  // namespace

Array zeros(const Placement& placement, const Shape& shape, DType dtype, Order order) {
    Array result(placement, shape, dtype, order);
    // Zero bits are the zero of a record.
    const auto bytes = [&] {
        return Array(placement, result.storage(), result.nbytes(), DType::uint8, 0, 1);
    };
    (dtype.kind() == Kind::record ? bytes() : result).assign(0);
    return result;
}

Array ones(const Placement& placement, const Shape& shape, DType dtype, Order order) {
    return full(placement, shape, 1, dtype, order);
}

Array full(const Placement& placement, const Shape& shape, const Scalar& value, DType dtype,
           Order order) {
    Array result(placement, shape, dtype, order);
    result.assign(value);
    return result;
}

Array arange(const Placement& placement, const Scalar& start, const Scalar& stop,
             const Scalar& step, std::optional<DType> dtype) {
    bool is_inexact = false;
    bool fits_int64 = true;
    for (const Scalar& number : {start, stop, step}) {
        if (number.dtype().kind() == Kind::complex)
            refuse(ErrorKind::type, "a range takes real numbers, but got a complex one");
        is_inexact |= number.dtype().is_inexact();
        fits_int64 &= !number.dtype().is_inexact() && number.fits(DType::int64);
    }
    if (!dtype)
        dtype = fits_int64
                    ? DType::int64
                    : stream_of(placement).device_state().demote_if_unsupported(DType::float64);
    const std::int64_t count = count_steps(start, stop, step, is_inexact);
    if (count == 0) return {placement, 0, *dtype};
    if (!is_inexact && !dtype->is_inexact()) {
        // As in NumPy, the start must fit the type, and later elements wrap.
        const WideInteger first(dtype->is_integer() ? start.to(*dtype) : start);
        return progression(placement, count, first.bits, WideInteger(step).bits, DType::uint64,
                           *dtype);
    }
    // NumPy rounds the first two elements to the type, and steps by their difference.
    const DType exact = dtype->is_inexact() ? compute_type(dtype->part()) : DType::uint64;
    const auto rounded = [&](double value) { return Scalar(value).to(*dtype).as<double>(); };
    const double first = rounded(start.as<double>());
    const double second = count > 1 ? rounded(start.as<double>() + step.as<double>()) : first;
    return progression(placement, count, Scalar::typed(first), Scalar::typed(second - first), exact,
                       *dtype);
}

Array linspace(const Placement& placement, double start, double stop, std::int64_t count,
               bool with_stop, std::optional<DType> dtype) {
    if (!dtype) dtype = stream_of(placement).device_state().demote_if_unsupported(DType::float64);
    if (!dtype->is_inexact()) {
        return floor(linspace(placement, start, stop, count, with_stop, widest_real(placement)))
            .astype(*dtype);
    }
    const auto steps =
        static_cast<double>(std::max<std::int64_t>(with_stop ? count - 1 : count, 1));
    Array result = progression(placement, count, start, (stop - start) / steps,
                               widest_real(placement), *dtype);
    if (with_stop && count > 1) result.slice(-1).assign(stop);
    return result;
}

}  // namespace anycl
