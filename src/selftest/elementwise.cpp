#include <cmath>
#include <limits>

#include "selftest/checks.hpp"

namespace anycl::selftest {
namespace {

/// NumPy's, which has the sign of the divisor, and is zero if that is.
std::int64_t floored_remainder(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? 0 : (dividend % divisor + divisor) % divisor;
}

std::int64_t floored_quotient(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? 0 : (dividend - floored_remainder(dividend, divisor)) / divisor;
}

/// For the bits of a positive, normal float16.
float value_of_half(int bits) {
    return std::ldexp(static_cast<float>(1024 + bits % 1024), bits / 1024 - 25);
}

bool has_single_precision(const Bench& bench, cl_device_fp_config ability) {
    return (bench.device().info<CL_DEVICE_SINGLE_FP_CONFIG>() & ability) != 0;
}

}  // namespace

void check_arithmetic(Bench& bench) {
    for (const int length : bench.lengths()) {
        const auto a = bench.integers<float>(length, -4000, 4000);
        const auto b = bench.integers<float>(length, 1, 4000);
        const Array x = bench.upload(a);
        const Array y = bench.upload(b);
        bench.step("x * 2").gives(x * 2, mapped(a, [](float value) { return value * 2; }));
        bench.step("x + y").gives(x + y, mapped(a, b, std::plus()));
        bench.step("x / y").gives_about(
            x / y, mapped(a, b, [](double left, double right) { return left / right; }),
            {.ulps = 3});
        bench.step("x *= y");
        x *= y;
        bench.gives(x, mapped(a, b, std::multiplies()));
    }
}

void check_comparisons(Bench& bench) {
    for (const int length : bench.lengths()) {
        const auto a = bench.integers<float>(length, -8, 8);
        const auto b = bench.integers<float>(length, -8, 8);
        const Array x = bench.upload(a);
        const Array y = bench.upload(b);
        bench.step("x > 3").gives(x > 3, mapped(a, [](float value) { return value > 3; }));
        bench.step("where(x > 3, x, y)")
            .gives(where(x > 3, x, y),
                   mapped(a, b, [](float left, float right) { return left > 3 ? left : right; }));
    }
}

void check_casts(Bench& bench) {
    const auto reals = bench.reals<float>(bench.length(), -1e6, 1e6);
    bench.step("float32 to int32")
        .gives(bench.upload(reals).astype(DType::int32),
               mapped(reals, [](float value) { return static_cast<std::int32_t>(value); }));

    const auto wide = bench.integers<std::int64_t>(bench.length(), -(1LL << 40), 1LL << 40);
    const auto narrow =
        mapped(wide, [](std::int64_t value) { return static_cast<std::int8_t>(value); });
    bench.step("int64 to int8").gives(bench.upload(wide).astype(DType::int8), narrow);
    bench.step("int8 to float32")
        .gives(bench.upload(narrow).astype(DType::float32),
               std::vector<float>(narrow.begin(), narrow.end()));
}

void check_integers(Bench& bench) {
    const auto divide_and_wrap = fuse(
        [](const Expr& i, const Expr& j) { return std::vector{floor_divide(i, j), i % j, i * i}; });
    const auto check = [&]<typename Integer>(Integer largest) {
        const auto a = bench.integers<Integer>(bench.length(), -largest, largest);
        const auto b = bench.integers<Integer>(bench.length(), -100, 100);
        const auto wanted = [&](auto function) {
            return mapped(
                a, b, [&](Integer i, Integer j) { return static_cast<Integer>(function(i, j)); });
        };
        const Array i = bench.upload(a);
        const Array j = bench.upload(b);
        const std::string type = i.dtype().name();
        bench.step("i // j in " + type);
        const auto results = divide_and_wrap.run(std::array<Operand, 2>{i, j});
        bench.gives(results[0], wanted(floored_quotient));
        bench.step("i % j in " + type).gives(results[1], wanted(floored_remainder));
        bench.step("i * i in " + type).gives(results[2], wanted([](std::uint64_t value, auto) {
                                                 return value * value;
                                             }));
    };
    check(std::numeric_limits<std::int32_t>::max());
    check(std::numeric_limits<std::int64_t>::max() / 2);
    check(std::numeric_limits<std::int8_t>::max());
}

void check_float16(Bench& bench) {
    constexpr int least_normal = 0x0400;
    constexpr int greatest = 0x7BFF;
    const auto bits = bench.integers<std::uint16_t>(bench.length(), least_normal, greatest - 1);
    bench.step("float16 to float32")
        .gives(bench.upload(bits).view(DType::float16).astype(DType::float32),
               mapped(bits, value_of_half));

    // Each lies so many quarters of the way to the next float16, and a tie goes to the even one.
    const auto quarters = bench.integers<int>(bench.length(), 0, 3);
    const auto between = mapped(bits, quarters, [](int lower, int way) {
        const float gap = value_of_half(lower + 1) - value_of_half(lower);
        return value_of_half(lower) + gap * static_cast<float>(way) / 4;
    });
    const auto nearest = mapped(bits, quarters, [](int lower, int way) {
        return static_cast<std::uint16_t>(way + lower % 2 > 2 ? lower + 1 : lower);
    });
    bench.step("float32 to float16, as bits")
        .gives(bench.upload(between).astype(DType::float16).view(DType::uint16), nearest);
}

void check_non_finite(Bench& bench) {
    require(has_single_precision(bench, CL_FP_INF_NAN), "infinities and NaN");
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const Array x = bench.upload(std::vector<float>{4, infinity, nan, -infinity, 0});
    bench.step("x * 0").gives(x * 0, std::vector<float>{0, nan, nan, nan, 0});
    bench.step("x > 3").gives(x > 3, std::vector{true, true, false, false, false});
    bench.step("max(x)").gives(max(x), std::vector{nan});
    bench.step("argmax(x)").gives(argmax(x), std::vector<std::int64_t>{2});
    bench.step("sort(x)").gives(sort(x), std::vector<float>{-infinity, 0, 4, infinity, nan});
}

void check_denormals(Bench& bench) {
    require(has_single_precision(bench, CL_FP_DENORM), "denormal numbers in float32");
    // As bits, since a driver may have told the host's processor to flush them.
    const auto bits = bench.integers<std::uint32_t>(bench.length(), 1, (1 << 22) - 1);
    const Array x = bench.upload(bits).view(DType::float32);
    bench.step("x * 2, as bits")
        .gives((x * 2).view(DType::uint32),
               mapped(bits, [](std::uint32_t value) { return value * 2; }));
    bench.step("x > 0").gives(x > 0, std::vector(bits.size(), true));
}

}  // namespace anycl::selftest
