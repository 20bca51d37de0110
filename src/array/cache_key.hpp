// The key under which a kernel spec or a compiled program is cached.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <string_view>

#include <anycl/array/dtype.hpp>

#include "array/small_vector.hpp"

namespace anycl::engine {

/// Returns the FNV-1a hash of a text.
constexpr std::uint64_t hash_of(std::string_view text) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const char letter : text)
        hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    return hash;
}

constexpr std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t word) {
    return std::rotl((hash ^ word) * 0x9E3779B97F4A7C15, 29);
}

/// Names a kernel by all that its source depends on: `CacheKey("gather", dtype)`.
///
/// Keys are compared part by part, so two kernels whose hashes collide are never confused.
class CacheKey {
public:
    /// `family` is a string literal that tells the kernel generators apart. The other parts are
    /// dtypes, integers, enumerators and arrays of words.
    template <typename... Parts>
    explicit CacheKey(const char* family, const Parts&... parts)
        : family_(family), hash_(hash_of(family_)) {
        append(parts...);
    }

    template <typename... Parts>
    void append(const Parts&... parts) {
        (append_part(parts), ...);
    }

    friend bool operator==(const CacheKey& left, const CacheKey& right) {
        return left.family_ == right.family_ && std::ranges::equal(left.words_, right.words_);
    }
    struct Hash {
        std::size_t operator()(const CacheKey& key) const {
            return static_cast<std::size_t>(key.hash_);
        }
    };

private:
    /// A record's tag is left out, as all records of one size get the same kernel.
    static std::uint64_t word_of(DType dtype) {
        return static_cast<std::uint64_t>(dtype.size()) << 8 | dtype.code();
    }
    template <typename Part>
        requires std::integral<Part> || std::is_enum_v<Part>
    static std::uint64_t word_of(Part part) {
        return static_cast<std::uint64_t>(part);
    }

    template <typename Part>
    void append_part(const Part& part) {
        append_word(word_of(part));
    }
    template <std::size_t Count>
    void append_part(const std::array<std::uint64_t, Count>& words) {
        for (const std::uint64_t word : words) append_word(word);
    }
    void append_word(std::uint64_t word) {
        words_.push_back(word);
        hash_ = hash_combine(hash_, word);
    }

    std::string_view family_;
    std::uint64_t hash_;
    SmallVector<std::uint64_t, 20> words_;
};

}  // namespace anycl::engine
