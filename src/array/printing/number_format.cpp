#include "array/printing/number_format.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "array/types.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr int max_fraction_digits = 8;

/// The buffer holds any number below 1e16 in fixed notation.
template <typename... Arguments>
std::string chars_of(Arguments... arguments) {
    char buffer[64];
    return {buffer, std::to_chars(buffer, std::end(buffer), arguments...).ptr};
}

/// Returns the decimal with the fewest digits that rounds to this float16.
double shortest_decimal_of_half(double value) {
    // A float16 is below 10^5, and 12 decimal places tell even the subnormal ones apart.
    for (int places = -4; places <= 12; ++places) {
        const double scale = std::round(std::pow(10.0, std::abs(places)));
        const double decimal = places < 0 ? std::nearbyint(value / scale) * scale
                                          : std::nearbyint(value * scale) / scale;
        if (to_float(to_half(decimal)) == value) return decimal;
    }
    return value;
}

/// Writes the fewest digits that identify `value` in its own type.
std::string shortest_text(double value, DType dtype, std::chars_format notation) {
    if (dtype == DType::float32) return chars_of(static_cast<float>(value), notation);
    return chars_of(dtype == DType::float16 ? shortest_decimal_of_half(value) : value, notation);
}

/// Returns the size from which a type's numbers take an exponent, as their last digits are noise.
double fixed_notation_limit(DType dtype, double limit_of_float64) {
    if (dtype == DType::float64) return limit_of_float64;
    return dtype == DType::float32 ? 1e6 : 1e3;
}

std::string non_finite_text(double value) {
    if (std::isnan(value)) return "nan";
    return value < 0 ? "-inf" : "inf";
}

std::string with_sign(const std::string& text) { return text.starts_with('-') ? text : '+' + text; }

std::string real_text(double value, DType dtype) {
    if (!std::isfinite(value)) return non_finite_text(value);
    const double size = std::fabs(value);
    const bool is_fixed = size == 0 || (size >= 1e-4 && size < fixed_notation_limit(dtype, 1e16));
    return shortest_text(value, dtype,
                         is_fixed ? std::chars_format::fixed : std::chars_format::scientific);
}

/// Splits "-1.25e+07" into "-1", "25" and "+07".
struct DecimalParts {
    explicit DecimalParts(const std::string& text) {
        const std::size_t mark = std::min(text.find('e'), text.size());
        const std::size_t point = std::min(text.find('.'), mark);
        whole = text.substr(0, point);
        if (point < mark) fraction = text.substr(point + 1, mark - point - 1);
        if (mark < text.size()) exponent = text.substr(mark + 1);
    }

    std::string whole;
    std::string fraction;
    std::string exponent;
};

DecimalParts rounded_parts(double value, DType dtype, std::chars_format notation) {
    DecimalParts parts(shortest_text(value, dtype, notation));
    if (parts.fraction.size() <= max_fraction_digits) return parts;
    parts = DecimalParts(chars_of(value, notation, max_fraction_digits));
    parts.fraction.erase(parts.fraction.find_last_not_of('0') + 1);
    return parts;
}

/// Fixed notation would lose the small numbers' digits, or give the large ones too many.
bool needs_exponents(std::span<const double> values, DType dtype) {
    double smallest = HUGE_VAL;
    double largest = 0;
    for (const double value : values) {
        if (value == 0 || !std::isfinite(value)) continue;
        smallest = std::min(smallest, std::fabs(value));
        largest = std::max(largest, std::fabs(value));
    }
    const auto in_type = [&](double number) { return Scalar(number).to(dtype).as<double>(); };
    return largest >= fixed_notation_limit(dtype, 1e8) || smallest < in_type(1e-4) ||
           in_type(largest / smallest) > 1000;
}

void align_right(std::vector<std::string>& texts, std::size_t width = 0) {
    for (const std::string& text : texts) width = std::max(width, text.size());
    for (std::string& text : texts) text.insert(0, width - text.size(), ' ');
}

/// Lines up the decimal points. An imaginary part always has a sign, and ends in `j`.
std::vector<std::string> aligned_reals(std::span<const double> values, DType dtype,
                                       bool is_imaginary) {
    const bool has_exponents = needs_exponents(values, dtype);
    const auto notation = has_exponents ? std::chars_format::scientific : std::chars_format::fixed;
    std::size_t fraction_digits = 0;
    std::size_t exponent_size = 0;
    for (const double value : values) {
        if (!std::isfinite(value)) continue;
        const DecimalParts parts = rounded_parts(value, dtype, notation);
        fraction_digits = std::max(fraction_digits, parts.fraction.size());
        exponent_size = std::max(exponent_size, parts.exponent.size());
    }

    std::vector<std::string> texts;
    for (const double value : values) {
        std::string text;
        std::size_t padding = 0;
        if (!std::isfinite(value)) {
            text = non_finite_text(value);
        } else if (has_exponents) {
            DecimalParts parts(chars_of(value, notation, static_cast<int>(fraction_digits)));
            parts.exponent.insert(1, exponent_size - parts.exponent.size(), '0');
            text = text::concat(parts.whole, '.', parts.fraction, 'e', parts.exponent);
        } else {
            const DecimalParts parts = rounded_parts(value, dtype, notation);
            text = text::concat(parts.whole, '.', parts.fraction);
            padding = fraction_digits - parts.fraction.size();
        }
        texts.push_back((is_imaginary ? with_sign(text) + 'j' : text).append(padding, ' '));
    }
    align_right(texts);
    return texts;
}

}  // namespace

std::string format_scalar(const Scalar& number) {
    const DType dtype = number.dtype();
    if (dtype == DType::boolean) return number.as<bool>() ? "True" : "False";
    if (dtype.kind() == Kind::unsigned_integer) return std::to_string(number.as<std::uint64_t>());
    if (dtype.kind() == Kind::integer) return std::to_string(number.as<std::int64_t>());
    const auto value = number.as<std::complex<double>>();
    const std::string real = real_text(value.real(), dtype.part());
    if (dtype.kind() == Kind::real)
        return real.find_first_not_of("-0123456789") == std::string::npos ? real + ".0" : real;
    const std::string imaginary = real_text(value.imag(), dtype.part()) + 'j';
    return real == "0" ? imaginary : text::concat('(', real, with_sign(imaginary), ')');
}

std::vector<std::string> format_aligned(std::span<const Scalar> numbers) {
    std::vector<std::string> texts;
    if (numbers.empty()) return texts;
    const DType dtype = numbers.front().dtype();
    if (!dtype.is_inexact()) {
        std::ranges::transform(numbers, std::back_inserter(texts), format_scalar);
        align_right(texts, dtype == DType::boolean ? std::string_view("False").size() : 0);
        return texts;
    }
    std::vector<double> reals;
    std::vector<double> imaginaries;
    for (const Scalar& number : numbers) {
        const auto value = number.as<std::complex<double>>();
        reals.push_back(value.real());
        imaginaries.push_back(value.imag());
    }
    texts = aligned_reals(reals, dtype.part(), false);
    if (dtype.kind() == Kind::complex) {
        std::ranges::transform(texts, aligned_reals(imaginaries, dtype.part(), true), texts.begin(),
                               std::plus());
    }
    return texts;
}

}  // namespace anycl::engine
