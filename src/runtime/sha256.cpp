#include "runtime/sha256.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace anycl::runtime {
namespace {

using Word = std::uint32_t;
using State = std::array<Word, 8>;

constexpr std::size_t block_size = 64;

/// The standard's constants: the first 32 bits of the fractions of the first primes' roots.
template <std::size_t Count>
std::array<Word, Count> fractions_of(double (*root)(double)) {
    std::array<Word, Count> words{};
    std::size_t found = 0;
    for (int number = 2; found < Count; ++number) {
        int divisor = 2;
        while (number % divisor != 0) ++divisor;
        if (divisor == number)
            words[found++] = static_cast<Word>(std::ldexp(std::fmod(root(number), 1.0), 32));
    }
    return words;
}

std::array<Word, 64> schedule_of(std::string_view block) {
    std::array<Word, 64> words{};
    for (std::size_t i = 0; i < block_size; ++i)
        words[i / 4] = words[i / 4] << 8 | static_cast<unsigned char>(block[i]);
    for (std::size_t i = 16; i < words.size(); ++i) {
        const Word older = words[i - 15];
        const Word newer = words[i - 2];
        words[i] = words[i - 16] + (std::rotr(older, 7) ^ std::rotr(older, 18) ^ older >> 3) +
                   words[i - 7] + (std::rotr(newer, 17) ^ std::rotr(newer, 19) ^ newer >> 10);
    }
    return words;
}

void absorb(State& state, std::string_view block) {
    static const auto constants = fractions_of<64>([](double x) { return std::cbrt(x); });
    const auto words = schedule_of(block);
    State work = state;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto [a, b, c, d, e, f, g, h] = work;
        const Word first = h + (std::rotr(e, 6) ^ std::rotr(e, 11) ^ std::rotr(e, 25)) +
                           ((e & f) ^ (~e & g)) + constants[i] + words[i];
        const Word second =
            (std::rotr(a, 2) ^ std::rotr(a, 13) ^ std::rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        work = {first + second, a, b, c, d + first, e, f, g};
    }
    for (std::size_t i = 0; i < state.size(); ++i) state[i] += work[i];
}

}  // namespace

std::string sha256(std::string_view bytes) {
    static const State initial = fractions_of<8>([](double x) { return std::sqrt(x); });
    const std::uint64_t bits = std::uint64_t{bytes.size()} * 8;
    State state = initial;
    for (; bytes.size() >= block_size; bytes.remove_prefix(block_size)) absorb(state, bytes);

    auto tail = std::string(bytes) + '\x80';
    while ((tail.size() + sizeof bits) % block_size != 0) tail += '\0';
    for (int shift = 56; shift >= 0; shift -= 8) tail += static_cast<char>(bits >> shift);
    for (std::size_t at = 0; at < tail.size(); at += block_size)
        absorb(state, std::string_view(tail).substr(at));

    std::string digits;
    for (const Word word : state) {
        for (int shift = 28; shift >= 0; shift -= 4)
            digits += "0123456789abcdef"[word >> shift & 15];
    }
    return digits;
}

}  // namespace anycl::runtime
