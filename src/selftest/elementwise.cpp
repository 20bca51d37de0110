#include <cmath>
#include <limits>

#include "array/device/state.hpp"
#include "selftest/checks.hpp"

namespace anycl::selftest {
namespace {

/// Returns NumPy's remainder, which has the sign of the divisor, and is zero if the divisor is.
std::int64_t floored_remainder(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? 0 : (dividend % divisor + divisor) % divisor;
}

std::int64_t floored_quotient(std::int64_t dividend, std::int64_t divisor) {
    return divisor == 0 ? 0 : (dividend - floored_remainder(dividend, divisor)) / divisor;
}

/// Decodes the bits of a positive, normal float16.
float value_of_half(int bits) {
    return std::ldexp(static_cast<float>(1024 + bits % 1024), bits / 1024 - 25);
}

bool has_single_precision(const Fixture& fixture, cl_device_fp_config ability) {
    return (fixture.device().info<CL_DEVICE_SINGLE_FP_CONFIG>() & ability) != 0;
}

}  // namespace

void check_arithmetic(Fixture& fixture) {
    for (const int length : fixture.lengths()) {
        const auto a = fixture.integers<float>(length, -4000, 4000);
        const auto b = fixture.integers<float>(length, 1, 4000);
        const Array x = fixture.upload(a);
        const Array y = fixture.upload(b);
        fixture.step("x * 2").expect_equal(x * 2, mapped(a, [](float value) { return value * 2; }));
        fixture.step("x + y").expect_equal(x + y, mapped(a, b, std::plus()));
        fixture.step("x / y").expect_near(
            x / y, mapped(a, b, [](double left, double right) { return left / right; }),
            {.ulps = 3});
        fixture.step("x *= y");
        x *= y;
        fixture.expect_equal(x, mapped(a, b, std::multiplies()));
    }
}

void check_comparisons(Fixture& fixture) {
    for (const int length : fixture.lengths()) {
        const auto a = fixture.integers<float>(length, -8, 8);
        const auto b = fixture.integers<float>(length, -8, 8);
        const Array x = fixture.upload(a);
        const Array y = fixture.upload(b);
        fixture.step("x > 3").expect_equal(x > 3, mapped(a, [](float value) { return value > 3; }));
        fixture.step("where(x > 3, x, y)")
            .expect_equal(where(x > 3, x, y), mapped(a, b, [](float left, float right) {
                              return left > 3 ? left : right;
                          }));
    }
}

void check_interpreter(Fixture& fixture) {
    // The other checks have their context build a special kernel for everything.
    const Queue queue(fixture.device());
    engine::device_state_of(Placement(queue)).eager_builds = 0;
    for (const int length : fixture.lengths()) {
        const auto a = fixture.integers<float>(length, -4000, 4000);
        const auto b = fixture.integers<std::int32_t>(length, -4000, 4000);
        const Array x = to_device(queue, a);
        const Array y = to_device(queue, b);
        fixture.step("where(y > 0, x * 2, y)")
            .expect_equal(where(y > 0, x * 2, y.astype(DType::float32)),
                          mapped(a, b, [](float left, std::int32_t right) {
                              return right > 0 ? left * 2 : static_cast<float>(right);
                          }));
    }
}

void check_casts(Fixture& fixture) {
    const auto reals = fixture.reals<float>(fixture.length(), -1e6, 1e6);
    fixture.step("float32 to int32")
        .expect_equal(fixture.upload(reals).astype(DType::int32),
                      mapped(reals, [](float value) { return static_cast<std::int32_t>(value); }));

    const auto wide = fixture.integers<std::int64_t>(fixture.length(), -(1LL << 40), 1LL << 40);
    const auto narrow =
        mapped(wide, [](std::int64_t value) { return static_cast<std::int8_t>(value); });
    fixture.step("int64 to int8").expect_equal(fixture.upload(wide).astype(DType::int8), narrow);
    fixture.step("int8 to float32")
        .expect_equal(fixture.upload(narrow).astype(DType::float32),
                      std::vector<float>(narrow.begin(), narrow.end()));
}

void check_integers(Fixture& fixture) {
    const auto divide_and_wrap = fuse(
        [](const Expr& i, const Expr& j) { return std::vector{floor_divide(i, j), i % j, i * i}; });
    const auto check = [&]<typename Integer>(Integer largest) {
        const auto a = fixture.integers<Integer>(fixture.length(), -largest, largest);
        const auto b = fixture.integers<Integer>(fixture.length(), -100, 100);
        const auto wanted = [&](auto function) {
            return mapped(
                a, b, [&](Integer i, Integer j) { return static_cast<Integer>(function(i, j)); });
        };
        const Array i = fixture.upload(a);
        const Array j = fixture.upload(b);
        const std::string type = i.dtype().name();
        fixture.step("i // j in " + type);
        const auto results = divide_and_wrap.run(std::array<Operand, 2>{i, j});
        fixture.expect_equal(results[0], wanted(floored_quotient));
        fixture.step("i % j in " + type).expect_equal(results[1], wanted(floored_remainder));
        fixture.step("i * i in " + type)
            .expect_equal(results[2],
                          wanted([](std::uint64_t value, auto) { return value * value; }));
    };
    check(std::numeric_limits<std::int32_t>::max());
    check(std::numeric_limits<std::int64_t>::max() / 2);
    check(std::numeric_limits<std::int8_t>::max());
}

void check_float16(Fixture& fixture) {
    constexpr int min_normal = 0x0400;
    constexpr int greatest = 0x7BFF;
    const auto bits = fixture.integers<std::uint16_t>(fixture.length(), min_normal, greatest - 1);
    fixture.step("float16 to float32")
        .expect_equal(fixture.upload(bits).view(DType::float16).astype(DType::float32),
                      mapped(bits, value_of_half));

    // Each value lies this many quarters of the way to the next float16, and a tie rounds to even.
    const auto quarters = fixture.integers<int>(fixture.length(), 0, 3);
    const auto between = mapped(bits, quarters, [](int lower, int way) {
        const float gap = value_of_half(lower + 1) - value_of_half(lower);
        return value_of_half(lower) + gap * static_cast<float>(way) / 4;
    });
    const auto nearest = mapped(bits, quarters, [](int lower, int way) {
        return static_cast<std::uint16_t>(way + lower % 2 > 2 ? lower + 1 : lower);
    });
    fixture.step("float32 to float16, as bits")
        .expect_equal(fixture.upload(between).astype(DType::float16).view(DType::uint16), nearest);
}

void check_non_finite(Fixture& fixture) {
    require(has_single_precision(fixture, CL_FP_INF_NAN), "infinities and NaN");
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const Array x = fixture.upload(std::vector<float>{4, infinity, nan, -infinity, 0});
    fixture.step("x * 0").expect_equal(x * 0, std::vector<float>{0, nan, nan, nan, 0});
    fixture.step("x > 3").expect_equal(x > 3, std::vector{true, true, false, false, false});
    fixture.step("max(x)").expect_equal(max(x), std::vector{nan});
    fixture.step("argmax(x)").expect_equal(argmax(x), std::vector<std::int64_t>{2});
    fixture.step("sort(x)").expect_equal(sort(x),
                                         std::vector<float>{-infinity, 0, 4, infinity, nan});
}

void check_denormals(Fixture& fixture) {
    require(has_single_precision(fixture, CL_FP_DENORM), "denormal numbers in float32");
    // The denormals are made as bits, since a driver may have told the host's processor to flush
    // them.
    const auto bits = fixture.integers<std::uint32_t>(fixture.length(), 1, (1 << 22) - 1);
    const Array x = fixture.upload(bits).view(DType::float32);
    fixture.step("x * 2, as bits")
        .expect_equal((x * 2).view(DType::uint32),
                      mapped(bits, [](std::uint32_t value) { return value * 2; }));
    fixture.step("x > 0").expect_equal(x > 0, std::vector(bits.size(), true));
}

}  // namespace anycl::selftest
