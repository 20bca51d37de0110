#include <cmath>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>

#include "array/elementwise.hpp"
#include "array/formula.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Element i is start + i * step, worked out in `exact` and then converted.
Array progression(const Home& home, std::int64_t count, const Scalar& start, const Scalar& step,
                  DType exact, DType dtype) {
    Array result(home, count, dtype);
    const Recipe& recipe = built_in(key_of("progression", exact, dtype), [&](Recipe& made) {
        const std::string type = device_type(exact);
        made.value("start", exact).value("step", exact).write("element", dtype);
        made.body(text::concat("const ", type, " exact = start + (", type,
                               ")i * step;\nelement = ", converted("exact", exact, dtype)));
        made.name = "anycl_progression";
    });
    for_each(recipe, home, count, {start.to(exact), step.to(exact), result});
    return result;
}

DType widest_real(const Home& home) {
    return stream_of(home).traits().has_float64 ? DType::float64 : DType::float32;
}

std::int64_t count_steps(const Scalar& start, const Scalar& stop, const Scalar& step) {
    if (step.as<double>() == 0) refuse(Fault::value, "the step must not be zero");
    const auto is_int64 = [](const Scalar& number) {
        return number.dtype().is_integer() && number.fits(DType::int64);
    };
    const double steps = std::ceil((stop.as<double>() - start.as<double>()) / step.as<double>());
    if (!(steps < 0x1p61)) refuse(Fault::value, "the range has too many elements");
    if (!is_int64(start) || !is_int64(stop) || !is_int64(step))
        return static_cast<std::int64_t>(std::max(steps, 0.0));
    // A double would lose the low bits of large bounds.
    const bool ascends = step.as<std::int64_t>() > 0;
    const auto [low, high] = ascends ? std::pair(start, stop) : std::pair(stop, start);
    if (low.as<std::int64_t>() >= high.as<std::int64_t>()) return 0;
    const auto bits = [](const Scalar& n) {
        return static_cast<std::uint64_t>(n.as<std::int64_t>());
    };
    return static_cast<std::int64_t>(
        (bits(high) - bits(low) - 1) / (ascends ? bits(step) : 0 - bits(step)) + 1);
}

}  // namespace

Array zeros(const Home& home, const Shape& shape, DType dtype, Order order) {
    Array result(home, shape, dtype, order);
    // Zero bits are a zero of every type, and of a record too.
    Array(home, result.storage(), result.nbytes(), DType::uint8, 0, 1).assign(0);
    return result;
}

Array ones(const Home& home, const Shape& shape, DType dtype, Order order) {
    return full(home, shape, 1, dtype, order);
}

Array full(const Home& home, const Shape& shape, const Scalar& value, DType dtype, Order order) {
    Array result(home, shape, dtype, order);
    result.assign(value);
    return result;
}

Array arange(const Home& home, const Scalar& start, const Scalar& stop, const Scalar& step,
             std::optional<DType> dtype) {
    const bool is_inexact =
        start.dtype().is_inexact() || stop.dtype().is_inexact() || step.dtype().is_inexact();
    if (!dtype)
        dtype = is_inexact ? stream_of(home).site().affordable(DType::float64) : DType::int64;
    const std::int64_t count = count_steps(start, stop, step);
    if (!is_inexact && !dtype->is_inexact()) {
        const auto wrapped = [](const Scalar& number) {
            return Scalar(number.dtype(), number.data());
        };
        return progression(home, count, wrapped(start), wrapped(step), DType::uint64, *dtype);
    }
    // NumPy rounds the first two elements to the type, and steps by their difference.
    const DType exact = dtype->is_inexact() ? computed(dtype->part()) : DType::int64;
    const auto rounded = [&](double value) { return Scalar(value).to(*dtype).as<double>(); };
    const double first = rounded(start.as<double>());
    const double second = rounded(start.as<double>() + step.as<double>());
    return progression(home, count, first, second - first, exact, *dtype);
}

Array linspace(const Home& home, double start, double stop, std::int64_t count, bool with_stop,
               std::optional<DType> dtype) {
    if (!dtype) dtype = stream_of(home).site().affordable(DType::float64);
    if (!dtype->is_inexact()) {
        return floor(linspace(home, start, stop, count, with_stop, widest_real(home)))
            .astype(*dtype);
    }
    const auto steps =
        static_cast<double>(std::max<std::int64_t>(with_stop ? count - 1 : count, 1));
    Array result =
        progression(home, count, start, (stop - start) / steps, widest_real(home), *dtype);
    if (with_stop && count > 1) result.slice(-1).assign(stop);
    return result;
}

}  // namespace anycl
