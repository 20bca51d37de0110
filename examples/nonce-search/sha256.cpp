#include "sha256.hpp"

#include <bit>
#include <cmath>
#include <vector>

namespace nonce_search::sha256 {
namespace {

using std::rotr;
using Word = std::uint32_t;

/// The standard's constants: 32 bits from behind the point of a root of each of the first primes.
template <std::size_t Count>
std::array<Word, Count> roots_of_primes(double exponent) {
    std::array<Word, Count> words{};
    int prime = 1;
    for (Word& word : words) {
        ++prime;
        for (int factor = 2; factor < prime; ++factor) {
            if (prime % factor == 0) ++prime, factor = 1;
        }
        word = static_cast<Word>(std::ldexp(std::fmod(std::pow(prime, exponent), 1), 32));
    }
    return words;
}

void compress(State& state, std::span<const std::uint8_t> block) {
    static const auto constants = roots_of_primes<64>(1.0 / 3);
    std::array<Word, 64> schedule{};
    for (std::size_t t = 0; t < 16; ++t) schedule[t] = word_at(block, t);
    for (std::size_t t = 16; t < 64; ++t) {
        const Word x = schedule[t - 15];
        const Word y = schedule[t - 2];
        schedule[t] = schedule[t - 16] + (rotr(x, 7) ^ rotr(x, 18) ^ (x >> 3)) + schedule[t - 7] +
                      (rotr(y, 17) ^ rotr(y, 19) ^ (y >> 10));
    }
    State working = state;
    for (std::size_t t = 0; t < 64; ++t) {
        const auto [a, b, c, d, e, f, g, h] = working;
        const Word t1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) +
                        constants[t] + schedule[t];
        const Word t2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        working = {t1 + t2, a, b, c, d + t1, e, f, g};
    }
    for (std::size_t i = 0; i < state.size(); ++i) state[i] += working[i];
}

}  // namespace

Word word_at(std::span<const std::uint8_t> bytes, std::size_t index) {
    Word word = 0;
    for (const std::uint8_t byte : bytes.subspan(4 * index, 4)) word = word << 8 | byte;
    return word;
}

State state_after(std::span<const std::uint8_t> blocks) {
    State state = roots_of_primes<8>(1.0 / 2);
    for (; !blocks.empty(); blocks = blocks.subspan(block_size)) compress(state, blocks);
    return state;
}

Digest digest(std::span<const std::uint8_t> message) {
    std::vector<std::uint8_t> padded(message.begin(), message.end());
    padded.push_back(0x80);
    while (padded.size() % block_size != block_size - 8) padded.push_back(0);
    const std::uint64_t bits = 8 * message.size();
    for (int shift = 56; shift >= 0; shift -= 8)
        padded.push_back(static_cast<std::uint8_t>(bits >> shift));

    const State state = state_after(padded);
    Digest bytes{};
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<std::uint8_t>(state[i / 4] >> (24 - 8 * (i % 4)));
    return bytes;
}

}  // namespace nonce_search::sha256
