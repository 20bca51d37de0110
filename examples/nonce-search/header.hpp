// A block's header, its target and its hash.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace nonce_search {

/// 256 bits with the most significant byte first, so arrays compare as the numbers do.
using Number = std::array<std::uint8_t, 32>;

std::string to_hex(std::span<const std::uint8_t> bytes);

class Header {
public:
    /// From 160 hexadecimal digits. Throws std::invalid_argument if they, or the target that they
    /// hold, make no sense.
    explicit Header(std::string_view hex);

    std::span<const std::uint8_t> bytes() const { return bytes_; }
    /// The greatest hash that counts.
    const Number& target() const { return target_; }
    Number hash_with(std::uint32_t nonce) const;

private:
    std::array<std::uint8_t, 80> bytes_;
    Number target_;
};

}  // namespace nonce_search
