// The command line.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace nonce_search {

inline constexpr std::uint64_t all_nonces = std::uint64_t{1} << 32;

extern const std::string_view help;

struct Options {
    /// Throws std::invalid_argument.
    explicit Options(std::span<char* const> arguments);

    std::optional<std::string> header;
    std::uint64_t from = 0;
    /// Never reaches past the last nonce.
    std::uint64_t count = all_nonces;
    std::string device;
    std::optional<std::uint64_t> work_size;
    bool vectors = false;
    bool wants_help = false;
};

}  // namespace nonce_search
