#include "probe/test_values.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdio>

#include "text/strings.hpp"

namespace anycl::probe {
namespace {

// The helper links libc alone, and so not libm. On the inputs below, these series are a thousand
// times as exact as a float.

double exponential(double x) {
    double sum = 1;
    for (int k = 40; k > 0; --k) sum = 1 + sum * x / k;
    return sum;
}

double sine(double x) {
    double sum = 1;
    for (int k = 30; k > 0; k -= 2) sum = 1 - sum * x * x / (k * (k + 1));
    return x * sum;
}

double logarithm(double x) {
    const double ratio = (x - 1) / (x + 1);
    double sum = 0;
    for (int k = 151; k > 0; k -= 2) sum = 1.0 / k + sum * ratio * ratio;
    return 2 * ratio * sum;
}

double power(double x, double y) { return exponential(y * logarithm(x)); }

struct BuiltIn {
    const char* call;
    double (*exact)(double x, double y);
    /// The error bound of the embedded profile, which is wider than the full profile's.
    int ulps;
};

/// The built-ins are in the order of the kernel's rows, which follow the row of integers.
constexpr std::array built_ins{
    BuiltIn{"sqrt(x)", [](double x, double) { return power(x, 0.5); }, 4},
    BuiltIn{"log(x)", [](double x, double) { return logarithm(x); }, 4},
    BuiltIn{"exp(y)", [](double, double y) { return exponential(y); }, 4},
    BuiltIn{"sin(y)", [](double, double y) { return sine(y); }, 4},
    BuiltIn{"pow(x, y)", power, 16}};

std::string digits_of(double number) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.9g", number);
    return digits.data();
}

/// Returns whether `got` is within `ulps` of `exact`. A NaN never is.
bool is_within(float got, double exact, int ulps) {
    constexpr std::uint64_t exponent_bits = std::uint64_t{0x7FF} << 52;
    const auto power_of_two =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(exact) & exponent_bits);
    return std::abs(got - exact) <= ulps * power_of_two * 0x1p-23;
}

}  // namespace

std::vector<std::uint32_t> test_input() {
    std::vector<std::uint32_t> input((1 + built_ins.size()) * test_work_items);
    for (std::uint32_t i = 0; i < test_work_items; ++i) {
        const std::uint32_t bits = (i + 1) * 2654435761U;
        // No result is zero, denormal or infinite, as a device may lack the last two.
        const float x = 1.5F + static_cast<float>(bits >> 16) / 8192;
        const float y = static_cast<float>((bits & 0xFFFF) | 1) / 16384 - 2;
        input[i] = bits;
        input[test_work_items + i] = std::bit_cast<std::uint32_t>(x);
        input[2 * test_work_items + i] = std::bit_cast<std::uint32_t>(y);
    }
    return input;
}

std::string first_wrong_value(const std::vector<std::uint32_t>& input,
                              const std::vector<std::uint32_t>& output) {
    for (std::uint32_t i = 0; i < test_work_items; ++i) {
        const std::uint32_t wanted = input[i] * 3 + i;
        if (output[i] != wanted)
            return text::concat("element ", i, " is ", output[i], ", not ", wanted);
    }
    std::size_t row = 0;
    for (const auto& [call, exact, ulps] : built_ins) {
        row += test_work_items;
        for (std::size_t i = 0; i < test_work_items; ++i) {
            const auto x = std::bit_cast<float>(input[test_work_items + i]);
            const auto y = std::bit_cast<float>(input[2 * test_work_items + i]);
            const auto got = std::bit_cast<float>(output[row + i]);
            if (is_within(got, exact(x, y), ulps)) continue;
            return text::concat(call, " is ", digits_of(got), " for x = ", digits_of(x),
                                " and y = ", digits_of(y), ", not within ", ulps, " ulp of ",
                                digits_of(exact(x, y)));
        }
    }
    return {};
}

}  // namespace anycl::probe
