/* Arithmetic on 8-bit pixels, for kernels. A lane holds a pixel, or one value from 0 to 255. */
#ifndef SPF_PIXEL_BLEND_H
#define SPF_PIXEL_BLEND_H

#include "base/simd.h"

/* Rounded to the nearest, for up to 255 * 255. */
INLINE vh divide_by_255(vh product) {
    product += 128;
#if defined(X86)
    return (vh)X86(mulhi_epu16)((native)product, (native)((vh){0} + 257));
#else
    return (product + (product >> 8)) >> 8;
#endif
}

INLINE vh multiply(vh a, vh b) {
    return divide_by_255(a * b);
}

INLINE vh both_halves(vu value) {
    return (vh)(value | value << 16);
}

/* Red and blue, and green and alpha, with 16 bits for each. */
typedef struct channels {
    vh even, odd;
} channels;

INLINE channels split(vu pixels) {
    return (channels){(vh)pixels & 255, (vh)pixels >> 8};
}

INLINE vu scale(vu pixels, vh factor) {
    channels c = split(pixels);
    return (vu)(multiply(c.even, factor) | multiply(c.odd, factor) << 8);
}

/* Both are premultiplied. */
INLINE vu source_over(vu source, vu below) {
    return source + scale(below, both_halves(~source >> 24));
}

/* These touch only `count` bytes, from 0 to LANES. */
INLINE vu widen(const uint8_t *bytes, int32_t count) {
#if defined(SPF_AVX512)
    return (vu)_mm512_cvtepu8_epi32(_mm_maskz_loadu_epi8(mask_first(count), bytes));
#else
    uint8_t narrow[8] = {0};
    if (count == LANES)
        memcpy(narrow, bytes, LANES);
    else
        memcpy(narrow, bytes, (size_t)count);
#if defined(SPF_AVX2)
    return (vu)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)narrow));
#else
    typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));
    lane_bytes lanes;
    memcpy(&lanes, narrow, LANES);
    return __builtin_convertvector(lanes, vu);
#endif
#endif
}

INLINE void store_narrow(uint8_t *bytes, vu values, int32_t count) {
#if defined(SPF_AVX512)
    _mm_mask_storeu_epi8(bytes, mask_first(count), _mm512_cvtepi32_epi8((native)values));
#else
#if defined(SPF_AVX2)
    __m128i halves =
        _mm_packs_epi32(_mm256_castsi256_si128((native)values), _mm256_extracti128_si256((native)values, 1));
    __m128i narrow = _mm_packus_epi16(halves, halves);
#else
    typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));
    lane_bytes narrow = __builtin_convertvector(values, lane_bytes);
#endif
    if (count == LANES)
        memcpy(bytes, &narrow, LANES);
    else
        memcpy(bytes, &narrow, (size_t)count);
#endif
}

#endif
