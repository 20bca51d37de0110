#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "selftest/checks.hpp"
#include "text/strings.hpp"

namespace anycl::selftest {
namespace {

/// A maths function gets arguments from -1 to 1, from 1 to 30, or from -10 to 10.
enum class Domain { unit, above_one, wide };

struct MathsFunction {
    const char* name;
    Operation operation;
    double (*exact)(double a, double b);
    /// This is the error bound of OpenCL's embedded profile, which is looser than the full
    /// profile's.
    double ulps;
    Domain domain;
    /// A binary function's second argument is from the wide domain.
    bool is_binary = false;
};

#define UNARY(name, host_name) \
    #name, Operation::name, [](double a, double) { return std::host_name(a); }
#define BINARY(name, host_name) \
    #name, Operation::name, [](double a, double b) { return std::host_name(a, b); }
/// The most used functions come first.
constexpr MathsFunction maths_functions[] = {
    {UNARY(sqrt, sqrt), 4, Domain::above_one},
    {UNARY(exp, exp), 4, Domain::wide},
    {UNARY(log, log), 4, Domain::above_one},
    {UNARY(sin, sin), 4, Domain::wide},
    {UNARY(cos, cos), 4, Domain::wide},
    {UNARY(tanh, tanh), 5, Domain::wide},
    {BINARY(power, pow), 16, Domain::above_one, true},
    {BINARY(arctan2, atan2), 6, Domain::unit, true},
    {UNARY(floor, floor), 0, Domain::wide},
    {UNARY(rint, rint), 0, Domain::wide},
    {UNARY(tan, tan), 5, Domain::wide},
    {UNARY(arcsin, asin), 4, Domain::unit},
    {UNARY(arccos, acos), 4, Domain::unit},
    {UNARY(sinh, sinh), 4, Domain::wide},
    {UNARY(expm1, expm1), 4, Domain::unit},
    {UNARY(log1p, log1p), 4, Domain::unit},
    {UNARY(log10, log10), 4, Domain::above_one},
    {UNARY(erf, erf), 16, Domain::unit},
    {BINARY(hypot, hypot), 4, Domain::above_one, true},
    {BINARY(fmod, fmod), 0, Domain::above_one, true},
};
#undef UNARY
#undef BINARY

constexpr std::size_t functions_in_a_kernel = 10;
/// This length exceeds a work-group. Each element costs hundreds of instructions on an interpreter.
constexpr int maths_length = 1031;

/// The functions share one kernel, as building takes most of the time.
template <typename Real>
void check_functions(Fixture& fixture, std::span<const MathsFunction> functions) {
    const std::array values{fixture.reals<Real>(maths_length, -1, 1),
                            fixture.reals<Real>(maths_length, 1, 30),
                            fixture.reals<Real>(maths_length, -10, 10)};
    constexpr auto wide = static_cast<std::size_t>(Domain::wide);
    std::vector<Expr> terms;
    std::vector<std::string> names;
    for (const MathsFunction& function : functions) {
        const std::array operands{Expr::argument(static_cast<std::size_t>(function.domain)),
                                  Expr::argument(wide)};
        terms.push_back(
            evaluate(function.operation, std::span(operands).first(function.is_binary ? 2 : 1)));
        names.emplace_back(function.name);
    }
    fixture.step(text::join(names, ", "));
    const std::array arrays{fixture.upload(values[0]), fixture.upload(values[1]),
                            fixture.upload(values[2])};
    const auto results =
        Fused(terms, 3).run(std::array<Operand, 3>{arrays[0], arrays[1], arrays[2]});
    fixture.queue().finish();

    // In float64, the host's own functions may be a little off too.
    constexpr double host_ulps = sizeof(Real) == sizeof(double) ? 2 : 0;
    for (std::size_t i = 0; i < functions.size(); ++i) {
        const MathsFunction& function = functions[i];
        const auto wanted =
            mapped(values[static_cast<std::size_t>(function.domain)], values[wide], function.exact);
        fixture.step(names[i]).expect_near(results[i], wanted, {.ulps = function.ulps + host_ulps});
    }
}

}  // namespace

void check_maths(Fixture& fixture) {
    check_functions<float>(fixture, std::span(maths_functions).first(functions_in_a_kernel));
    check_functions<float>(fixture, std::span(maths_functions).subspan(functions_in_a_kernel));
}

void check_complex(Fixture& fixture) {
    using Complex = std::complex<double>;
    const auto draw = [&] {
        return mapped(fixture.reals<float>(maths_length, 0.5, 2),
                      fixture.reals<float>(maths_length, -2, 2),
                      [](float real, float imaginary) { return std::complex(real, imaginary); });
    };
    const auto a = draw();
    const auto b = draw();
    const Array z = fixture.upload(a);
    const Array w = fixture.upload(b);
    fixture.step("z * w, z / w, exp(z), sqrt(z)");
    const auto results = fuse([](const Expr& left, const Expr& right) {
                             return std::vector{left * right, left / right, exp(left), sqrt(left)};
                         }).run(std::array<Operand, 2>{z, w});
    fixture.queue().finish();

    const auto expect = [&](const std::string& call, const Array& got, auto exact) {
        const auto wanted = mapped(a, b, exact);
        const auto parts = tabulated(2 * maths_length, [&](int i) {
            return i % 2 == 0 ? wanted[i / 2].real() : wanted[i / 2].imag();
        });
        // No part exceeds 8, and none takes more than 32 ulps of error from its operations.
        fixture.step("the parts of " + call)
            .expect_near(got.view(DType::float32), parts, {.absolute = 0x1p-15});
    };
    expect("z * w", results[0], [](Complex left, Complex right) { return left * right; });
    expect("z / w", results[1], [](Complex left, Complex right) { return left / right; });
    expect("exp(z)", results[2], [](Complex value, auto) { return std::exp(value); });
    expect("sqrt(z)", results[3], [](Complex value, auto) { return std::sqrt(value); });
}

void check_float64(Fixture& fixture) {
    require(fixture.device().has_extension("cl_khr_fp64"), "float64");
    const auto a = fixture.integers<double>(fixture.length(), -(1LL << 35), 1LL << 35);
    const Array x = fixture.upload(a);
    fixture.step("x * 3").expect_equal(x * 3, mapped(a, [](double value) { return value * 3; }));
    fixture.step("sum(x)").expect_equal(sum(x),
                                        std::vector{std::accumulate(a.begin(), a.end(), 0.0)});
    check_functions<double>(fixture, std::span(maths_functions).first(functions_in_a_kernel));
}

}  // namespace anycl::selftest
