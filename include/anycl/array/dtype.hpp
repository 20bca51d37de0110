// The types of an array's elements.
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace anycl {

/// Holds the bits of a float16. The host does no arithmetic with it.
struct Half {
    std::uint16_t bits = 0;
};

class DType {
public:
    enum Code : std::uint8_t {
#define ANYCL_DTYPE(code, ...) code,
#include <anycl/detail/dtypes.def>
        /// A record is a vector or struct. The engine copies it, and user-defined kernels compute
        /// with it.
        record,
    };
    /// The kinds are in the order of promotion. `integer` means a signed one.
    // NOLINTNEXTLINE(readability-enum-initial-value): only the alias has a value
    enum class Kind : std::uint8_t {
        boolean,
        unsigned_integer,
        integer,
        real,
        complex,
        record,
        /// This is the former name of `unsigned_integer`.
        natural = unsigned_integer,
    };

    constexpr DType(Code code = float64) : code_(code), size_(facts[code].size) {}
    /// Records are equal if their size and their `tag` are.
    static constexpr DType record_of(std::size_t size, std::uint16_t tag = 0) {
        DType type(record);
        type.size_ = static_cast<std::uint32_t>(size);
        type.tag_ = tag;
        return type;
    }

    constexpr Code code() const { return code_; }
    constexpr Kind kind() const { return facts[code_].kind; }
    /// Returns an element's size in bytes.
    constexpr std::int64_t size() const { return size_; }
    constexpr std::uint16_t tag() const { return tag_; }
    /// Returns NumPy's name for the type, such as "float32".
    std::string name() const;

    constexpr bool is_integer() const {
        return kind() == Kind::unsigned_integer || kind() == Kind::integer;
    }
    constexpr bool is_inexact() const { return kind() == Kind::real || kind() == Kind::complex; }
    /// Returns the type of a complex number's parts. Any other type returns itself.
    constexpr DType part() const {
        if (kind() != Kind::complex) return *this;
        return code_ == complex64 ? float32 : float64;
    }

    friend constexpr bool operator==(DType, DType) = default;

private:
    struct Facts {
        Kind kind;
        std::uint32_t size;
    };
    static constexpr Facts facts[] = {
#define ANYCL_DTYPE(code, name, kind, Host, device_type) {Kind::kind, sizeof(Host)},
#include <anycl/detail/dtypes.def>
        {Kind::record, 0}};

    Code code_;
    std::uint16_t tag_ = 0;
    std::uint32_t size_;
};

/// `dtype_of<float>` is float32. A trivially copyable type that is not a number is a record.
template <typename Element>
    requires std::is_trivially_copyable_v<Element>
inline constexpr DType dtype_of = [] {
#define ANYCL_DTYPE(code, name, kind_of_type, Host, device_type)                         \
    if constexpr (std::same_as<Element, Host> ||                                         \
                  (std::integral<Element> && !std::same_as<Element, bool> &&             \
                   DType(DType::code).is_integer() && sizeof(Element) == sizeof(Host) && \
                   std::is_signed_v<Element> == std::is_signed_v<Host>))                 \
        return DType(DType::code);
#include <anycl/detail/dtypes.def>
    return DType::record_of(sizeof(Element));
}();

/// Returns the common type, as NumPy's promote_types() does.
DType promote(DType first, DType second);

}  // namespace anycl
