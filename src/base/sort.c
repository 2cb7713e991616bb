#include "base/sort.h"

#include <string.h>

enum { FEW_ITEMS = 24, MOST_DIGIT_BITS = 10 };

static void sort_few(spf_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        spf_keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static int bit_length(uint64_t value) {
    return 64 - __builtin_clzll(value);
}

/* Leading digit first, so that wide keys are seldom read to their end. Each level takes at least four
 * bits off the range, which bounds the recursion. */
static void sort_by_digits(spf_keyed *items, spf_keyed *spare, size_t count) { // NOLINT(misc-no-recursion)
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        low = items[i].key < low ? items[i].key : low;
        high = items[i].key > high ? items[i].key : high;
    }
    uint64_t range = (uint64_t)high - (uint64_t)low;
    if (!range)
        return;
    int digit_bits = bit_length(count) < MOST_DIGIT_BITS ? bit_length(count) : MOST_DIGIT_BITS;
    int shift = bit_length(range) > digit_bits ? bit_length(range) - digit_bits : 0;
    size_t digits = (size_t)(range >> shift) + 1;

    size_t next[(1 << MOST_DIGIT_BITS) + 1];
    memset(next, 0, (digits + 1) * sizeof *next);
    for (size_t i = 0; i < count; i++)
        next[(((uint64_t)items[i].key - (uint64_t)low) >> shift) + 1]++;
    for (size_t digit = 1; digit < digits; digit++)
        next[digit] += next[digit - 1];
    for (size_t i = 0; i < count; i++)
        spare[next[((uint64_t)items[i].key - (uint64_t)low) >> shift]++] = items[i];
    memcpy(items, spare, count * sizeof *items);

    for (size_t digit = 0, start = 0; digit < digits; start = next[digit++])
        if (next[digit] - start > FEW_ITEMS)
            sort_by_digits(items + start, spare, next[digit] - start);
    sort_few(items, count);
}

spf_status spf_sort_keyed(spf_arena *scratch, spf_keyed *items, size_t count) {
    if (count <= FEW_ITEMS) {
        sort_few(items, count);
        return SPF_OK;
    }
    spf_arena_mark mark = spf_arena_save(scratch);
    spf_keyed *spare = SPF_NEW(scratch, spf_keyed, count);
    if (!spare)
        return SPF_ERROR_MEMORY;
    sort_by_digits(items, spare, count);
    spf_arena_restore(scratch, mark);
    return SPF_OK;
}
