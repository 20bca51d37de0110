// SHA-256 on the host, after FIPS 180-4. It shares nothing with the kernel that it checks.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace nonce_search::sha256 {

using State = std::array<std::uint32_t, 8>;
using Digest = std::array<std::uint8_t, 32>;

inline constexpr std::size_t block_size = 64;

/// The big-endian word at a word's index.
std::uint32_t word_at(std::span<const std::uint8_t> bytes, std::size_t index);

/// The state after whole blocks, before any padding.
State state_after(std::span<const std::uint8_t> blocks);

Digest digest(std::span<const std::uint8_t> message);

}  // namespace nonce_search::sha256
