// The draws that need only integer arithmetic, and so are the same on every device.

// The bounds are included, and are in two's complement.
ANYCL_INLINE ulong anycl_bounded_integer(anycl_stream* stream, ulong lowest, ulong highest) {
    const anycl_parameters range = {lowest, highest - lowest + 1, 0};
    return anycl_integer(anycl_next_block(stream), 0, range);
}

// The number of pairs of rounds in anycl_shuffled(). Each pair divides the dependence between two
// positions by about the square root of the length.
#define ANYCL_FEISTEL_PAIRS 8

ANYCL_INLINE uint anycl_round_function(uint input, anycl_block key, uint round_index) {
    const uint first_key = key.word[round_index % 2] + round_index * 0x9E3779B9u;
    const uint second_key = key.word[2 + round_index % 2] + round_index * 0xBB67AE85u;
    const ulong first = (ulong)(input ^ first_key) * 0xD2511F53u;
    const ulong second = (ulong)((uint)(first >> 32) ^ (uint)first ^ second_key) * 0xCD9E8D57u;
    return (uint)(second >> 32) ^ (uint)second;
}

// Each row of `count` elements is the start of a random permutation of the numbers up to `last`.
//
// A Feistel network enciphers the column's number, so that no element needs another. It works on
// the lowest `low_bits` and the rest, whose ranges together just cover the length. A result beyond
// the length is enciphered again, which must lead back (Black and Rogaway, "Ciphers with arbitrary
// finite domains", 2002). The rounds add and do not xor, as they could then make no odd
// permutation.
ANYCL_INLINE ulong anycl_shuffled(anycl_stream* stream, ulong last, ulong count, ulong low_bits) {
    const ulong row = stream->position / count;
    ulong number = stream->position - row * count;
    stream->position = row;
    const anycl_block key = anycl_next_block(stream);
    const uint low_mask = (uint)((1UL << low_bits) - 1);
    const uint high_range = (uint)(last >> low_bits) + 1;
    for (int attempt = 0; attempt < ANYCL_ATTEMPTS; ++attempt) {
        uint low = (uint)number & low_mask;
        uint high = (uint)(number >> low_bits);
        ANYCL_UNROLL
        for (uint pair = 0; pair < ANYCL_FEISTEL_PAIRS; ++pair) {
            high += (uint)((ulong)anycl_round_function(low, key, 2 * pair) * high_range >> 32);
            high -= high >= high_range ? high_range : 0;
            low = (low + anycl_round_function(high, key, 2 * pair + 1)) & low_mask;
        }
        number = (ulong)high << low_bits | low;
        if (number <= last) break;
    }
    return number;
}
