/* Keys that sort places so that near ones mostly stay together. */
#ifndef SPF_BASE_Z_ORDER_H
#define SPF_BASE_Z_ORDER_H

#include <stdint.h>

static inline uint64_t spf_spread_bits(uint64_t bits) {
    bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
    bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
    bits = (bits | bits << 2) & 0x3333333333333333;
    return (bits | bits << 1) & 0x5555555555555555;
}

/* Interleaves two numbers of up to 32 bits. */
static inline uint64_t spf_z_order(uint64_t x, uint64_t y) {
    return spf_spread_bits(x) | spf_spread_bits(y) << 1;
}

#endif
