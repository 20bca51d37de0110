// The parameters of distributions, and the checks of their ranges.
#pragma once

#include <cmath>
#include <optional>
#include <string_view>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// A number or an array. Unlike an Operand it keeps its array, and arithmetic on numbers alone is
/// done on the host.
class DrawParameter {
public:
    DrawParameter(Array array) : array_(std::move(array)) {}
    DrawParameter(const Scalar& number) : number_(number) {}
    template <typename Number>
        requires std::is_arithmetic_v<Number>
    DrawParameter(Number number) : number_(number) {}

    operator Operand() const { return array_ ? Operand(*array_) : Operand(number_); }
    /// The parameter must be an array.
    const Array& array() const { return array_.value(); }
    /// Returns nothing for an array.
    std::optional<double> number() const {
        return array_ ? std::nullopt : std::optional(number_.as<double>());
    }

    friend DrawParameter operator+(const DrawParameter& left, const DrawParameter& right);
    friend DrawParameter operator-(const DrawParameter& left, const DrawParameter& right);
    friend DrawParameter operator*(const DrawParameter& left, const DrawParameter& right);
    friend DrawParameter operator/(const DrawParameter& left, const DrawParameter& right);
    DrawParameter square_root() const;

private:
    std::optional<Array> array_;
    Scalar number_;
};

/// The values that a parameter may take.
struct ParameterRange {
    /// Throws unless all of the parameter's values are in the range.
    void check(std::string_view name, const DrawParameter& parameter) const;

    /// This completes the sentence "... must".
    const char* rule;
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    bool excludes_low = false;
    bool excludes_high = false;
    /// As in NumPy, many distributions answer NaN with NaN. Their ranges include 1.
    bool allows_nan = false;
    ArrayError::Kind error = ArrayError::Kind::value;
};

namespace range {

inline constexpr ParameterRange non_negative{
    .rule = "not be negative", .low = 0, .allows_nan = true};
inline constexpr ParameterRange positive{
    .rule = "be positive", .low = 0, .excludes_low = true, .allows_nan = true};
inline constexpr ParameterRange probability{.rule = "lie in [0, 1]", .low = 0, .high = 1};
inline constexpr ParameterRange chance_of_success{
    .rule = "lie in (0, 1]", .low = 0, .high = 1, .excludes_low = true};
/// The products of two such counts fit an int64.
inline constexpr ParameterRange urn_count{
    .rule = "lie in [0, 10^9)", .low = 0, .high = 1e9, .excludes_high = true};

}  // namespace range

}  // namespace anycl::engine
