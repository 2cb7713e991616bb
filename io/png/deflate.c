#include "io/png/deflate.h"

#include "io/png/huffman.h"

#include <string.h>

enum {
    LONG_RUN = 64,      /* A run this long is taken without a look at other distances. */
    FAR_MATCH_COST = 2, /* A far distance takes about this many bytes more to write than a run's. */
    COMPARE_BLOCK = 256
};

static uint32_t load32(const uint8_t *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static uint64_t load64(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* How many of the `most` bytes at `at` repeat those `distance` before. */
static inline size_t match_length(const uint8_t *at, size_t distance, size_t most) {
    const uint8_t *earlier = at - distance;
    size_t length = 0;
    for (; length + 8 <= most; length += 8) {
        uint64_t difference = load64(at + length) ^ load64(earlier + length);
        if (difference)
            return length + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (length < most && at[length] == earlier[length])
        length++;
    return length;
}

static size_t long_run_length(const uint8_t *at, size_t distance, size_t most) {
    size_t length = 0;
    while (length + COMPARE_BLOCK <= most && memcmp(at + length, at + length - distance, COMPARE_BLOCK) == 0)
        length += COMPARE_BLOCK;
    return length + match_length(at + length, distance, most - length);
}

static inline void try_distance(const uint8_t *data, size_t at, size_t most, size_t distance, size_t handicap,
                                io_match *best) {
    if (distance - 1 >= (at < IO_DEFLATE_WINDOW ? at : IO_DEFLATE_WINDOW) ||
        load32(data + at) != load32(data + at - distance))
        return;
    size_t length = match_length(data + at, distance, most);
    if (length > best->length + handicap) {
        best->length = (uint32_t)length;
        best->distance = (uint32_t)distance;
    }
}

bool io_deflate(io_deflater *deflater, const uint8_t *data, size_t size, size_t pixel_size, size_t row_size,
                io_bytes *out) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read and written low byte first");
    memset(deflater->recent, 0, sizeof deflater->recent);
    deflater->matches.count = 0;
    size_t coded = 0;
    for (size_t at = 0; at + 4 <= size;) {
        size_t left = size - at, most = left < IO_MAX_MATCH ? left : IO_MAX_MATCH;
        io_match best = {0};
        try_distance(data, at, left < LONG_RUN ? left : LONG_RUN, pixel_size, 0, &best);
        if (best.length == LONG_RUN) {
            best.length += (uint32_t)long_run_length(data + at + LONG_RUN, pixel_size, left - LONG_RUN);
        } else {
            uint32_t *recent =
                &deflater->recent[load32(data + at) * 0x9E3779B1U >> (32 - IO_DEFLATE_HASH_BITS)];
            try_distance(data, at, most, row_size, FAR_MATCH_COST, &best);
            try_distance(data, at, most, at - *recent, FAR_MATCH_COST, &best);
            *recent = (uint32_t)at;
        }
        if (!best.length) {
            at++;
            continue;
        }
        best.literals = (uint32_t)(at - coded);
        if (!IO_PUSH(deflater->matches, best))
            return false;
        coded = at += best.length;
    }
    return IO_PUSH(deflater->matches, (io_match){.literals = (uint32_t)(size - coded)}) &&
           io_huffman_block(data, size, deflater->matches.items, deflater->matches.count, out);
}
