/* Seeded random numbers, the same on every machine (SplitMix64). */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdint.h>

/* Any seed will do: `rng random = {42};` */
typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

/* From `low` to `high`, both included. */
static inline int rng_int(rng *random, int low, int high) {
    return (int)(low + (int64_t)(rng_next(random) % (uint64_t)((int64_t)high - low + 1)));
}

/* From `low` up to `high`. */
static inline double rng_real(rng *random, double low, double high) {
    return low + (high - low) * (double)(rng_next(random) >> 11) * 0x1p-53;
}

#endif
