#include <cmath>
#include <cstring>
#include <utility>

#include <anycl/array/scalar.hpp>

#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using engine::ErrorKind;
using Widest = std::variant<std::int64_t, std::uint64_t, double, std::complex<double>>;

template <typename Host>
Widest widen(const void* bytes) {
    Host value;
    std::memcpy(&value, bytes, sizeof value);
    if constexpr (std::same_as<Host, Half>) {
        return static_cast<double>(engine::to_float(value));
    } else if constexpr (std::floating_point<Host>) {
        return static_cast<double>(value);
    } else if constexpr (std::same_as<Host, std::uint64_t>) {
        return value;
    } else if constexpr (std::integral<Host>) {
        return static_cast<std::int64_t>(value);
    } else {
        return std::complex<double>(value);
    }
}

template <typename Host, typename Wide>
Host narrow(Wide value) {
    if constexpr (std::same_as<Host, bool>) {
        return value != Wide{};
    } else if constexpr (requires(Host number) { number.imag(); }) {
        using Part = Host::value_type;
        return {static_cast<Part>(std::real(value)), static_cast<Part>(std::imag(value))};
    } else if constexpr (std::same_as<Wide, std::complex<double>>) {
        return narrow<Host>(value.real());
    } else if constexpr (std::same_as<Host, Half>) {
        return engine::to_half(static_cast<double>(value));
    } else if constexpr (std::integral<Host> && std::floating_point<Wide>) {
        if (std::isnan(value)) engine::refuse(ErrorKind::value, "cannot convert NaN to an integer");
        if (value < -0x1p63 || value >= 0x1p64)
            engine::refuse(ErrorKind::overflow, "the number is too large for any integer type");
        return value < 0 ? static_cast<Host>(static_cast<std::int64_t>(value))
                         : static_cast<Host>(static_cast<std::uint64_t>(value));
    } else {
        return static_cast<Host>(value);
    }
}

template <typename Host>
Scalar scalar_of(const Widest& value) {
    return Scalar::typed(std::visit([](auto wide) { return narrow<Host>(wide); }, value));
}

struct Conversions {
    Widest (*widen)(const void* bytes);
    Scalar (*narrow)(const Widest& value);
};
constexpr Conversions conversions[] = {
#define ANYCL_DTYPE(code, name, kind, Host, device_type) {widen<Host>, scalar_of<Host>},
#include <anycl/detail/dtypes.def>
};

Widest widest(const Scalar& scalar) {
    return conversions[scalar.dtype().code()].widen(scalar.data());
}

}  // namespace

Scalar::Scalar(DType dtype, const void* bytes) : dtype_(dtype) {
    if (dtype.kind() == DType::Kind::record)
        engine::refuse(ErrorKind::type, "expected a number, but got ", dtype.name());
    std::memcpy(bytes_.data(), bytes, static_cast<std::size_t>(dtype.size()));
    // A boolean view of other data may hold any byte, but a C++ bool must be 0 or 1.
    if (dtype == DType::boolean && bytes_[0] != std::byte{0}) bytes_[0] = std::byte{1};
}

bool Scalar::fits(DType dtype) const {
    const Widest value = widest(*this);
    const auto* negative = std::get_if<std::int64_t>(&value);
    const bool is_signed = dtype.kind() == DType::Kind::integer;
    const std::uint64_t highest =
        ~std::uint64_t{0} >> (64 - 8 * dtype.size() + (is_signed ? 1 : 0));
    if (negative && *negative < 0) return is_signed && std::cmp_less_equal(~*negative, highest);
    return (negative ? *negative : std::get<std::uint64_t>(value)) <= highest;
}

Scalar Scalar::to(DType dtype) const {
    if (dtype.kind() == DType::Kind::record)
        engine::refuse(ErrorKind::type, "cannot convert a number to ", dtype.name());
    if (is_weak_ && dtype_.is_integer() && dtype.is_integer() && !fits(dtype)) {
        engine::refuse(ErrorKind::overflow, "the integer ",
                       dtype_ == DType::int64 ? std::to_string(as<std::int64_t>())
                                              : std::to_string(as<std::uint64_t>()),
                       " is out of bounds for ", dtype.name());
    }
    return conversions[dtype.code()].narrow(widest(*this));
}

}  // namespace anycl
