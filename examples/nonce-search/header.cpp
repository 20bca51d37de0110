#include "header.hpp"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "sha256.hpp"

namespace nonce_search {
namespace {

constexpr std::size_t target_position = 72;
constexpr std::size_t nonce_position = 76;
constexpr std::string_view hex_digits = "0123456789abcdef";

std::array<std::uint8_t, 80> from_hex(std::string_view hex) {
    std::string digits;
    for (const unsigned char letter : hex) {
        if (!std::isspace(letter)) digits += static_cast<char>(std::tolower(letter));
    }
    if (digits.starts_with("0x")) digits.erase(0, 2);
    if (const auto bad = digits.find_first_not_of(hex_digits); bad != std::string::npos) {
        const auto letter = static_cast<std::uint8_t>(digits[bad]);
        const auto shown = std::isprint(letter) ? std::string{'\'', digits[bad], '\''}
                                                : "the byte 0x" + to_hex({&letter, 1});
        throw std::invalid_argument("digit " + std::to_string(bad + 1) + " of the header is " +
                                    shown + ", which is not hexadecimal");
    }
    std::array<std::uint8_t, 80> bytes{};
    if (digits.size() != 2 * bytes.size()) {
        throw std::invalid_argument(
            "a header is 80 bytes, or 160 hexadecimal digits, but this has " +
            std::to_string(digits.size()) + " digits");
    }
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<std::uint8_t>(hex_digits.find(digits[2 * i]) << 4 |
                                             hex_digits.find(digits[2 * i + 1]));
    }
    return bytes;
}

/// The compact form is a float in base 256: the number's length in bytes, a sign bit, and its
/// leading 23 bits. The header holds it backwards.
Number expand_target(std::span<const std::uint8_t> field) {
    std::array compact{field[3], field[2], field[1], field[0]};
    const auto refusal = [name = to_hex(compact)](const char* fault) {
        return std::invalid_argument("the header's target, 0x" + name + " at byte 72, " + fault);
    };
    const bool has_sign = (compact[1] & 0x80) != 0;
    compact[1] &= 0x7f;
    Number target{};
    for (int i = 0; i < 3; ++i) {
        const std::uint8_t byte = compact[1 + i];
        const auto place = std::ssize(target) - compact[0] + i;
        if (place < 0 && byte != 0) throw refusal("overflows 256 bits");
        if (place >= 0 && place < std::ssize(target)) target[place] = byte;
    }
    if (target == Number{}) throw refusal("is zero");
    if (has_sign) throw refusal("is negative");
    return target;
}

}  // namespace

std::string to_hex(std::span<const std::uint8_t> bytes) {
    std::string hex;
    for (const std::uint8_t byte : bytes) hex += {hex_digits[byte >> 4], hex_digits[byte & 15]};
    return hex;
}

Header::Header(std::string_view hex)
    : bytes_(from_hex(hex)), target_(expand_target(bytes().subspan(target_position))) {}

Number Header::hash_with(std::uint32_t nonce) const {
    auto message = bytes_;
    for (std::size_t i = 0; i < 4; ++i)
        message[nonce_position + i] = static_cast<std::uint8_t>(nonce >> 8 * i);
    Number hash = sha256::digest(sha256::digest(message));
    std::ranges::reverse(hash);
    return hash;
}

}  // namespace nonce_search
