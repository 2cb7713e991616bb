/* Vectors of doubles, on the terms of simd.h. */
#ifndef SPF_BASE_SIMD_DOUBLES_H
#define SPF_BASE_SIMD_DOUBLES_H

#include "base/simd.h"

/* One point: x, then y. */
typedef double vpoint __attribute__((vector_size(16)));
typedef int64_t vpoint_bits __attribute__((vector_size(16)));

INLINE vpoint vpoint_load(const void *from) {
    vpoint value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE vpoint vpoint_min(vpoint a, vpoint b) {
#if defined(X86)
    return _mm_min_pd(a, b);
#else
    return (vpoint){a[0] < b[0] ? a[0] : b[0], a[1] < b[1] ? a[1] : b[1]};
#endif
}

INLINE vpoint vpoint_max(vpoint a, vpoint b) {
#if defined(X86)
    return _mm_max_pd(a, b);
#else
    return (vpoint){a[0] > b[0] ? a[0] : b[0], a[1] > b[1] ? a[1] : b[1]};
#endif
}

/* Two of these hold a double for each lane. With one lane, the second is a copy. */
#define HALF_LANES ((LANES + 1) / 2)
typedef double vd __attribute__((vector_size(8 * HALF_LANES)));
typedef float vf_half __attribute__((vector_size(4 * HALF_LANES)));

INLINE vd vd_load(const void *from) {
    vd value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE vd vd_all(double value) {
    return value - (vd){0};
}

/* The first half of the lanes, or the second. */
INLINE vd vd_from_ints(vi ints, bool second) {
#if defined(SPF_AVX512)
    return _mm512_cvtepi32_pd(second ? _mm512_extracti64x4_epi64((native)ints, 1)
                                     : _mm512_castsi512_si256((native)ints));
#elif defined(SPF_AVX2)
    return _mm256_cvtepi32_pd(second ? _mm256_extracti128_si256((native)ints, 1)
                                     : _mm256_castsi256_si128((native)ints));
#elif LANES == 4
    return second ? (vd){ints[2], ints[3]} : (vd){ints[0], ints[1]};
#else
    (void)second;
    return (vd){ints[0]};
#endif
}

/* a * b + c. Only for operands where nothing rounds, since not every back end fuses it. */
INLINE vd vd_exact_multiply_add(vd a, vd b, vd c) {
#if LANES > 4
    return X86(fmadd_pd)(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE vf vf_from_doubles(vd low, vd high) {
    vf_half first = __builtin_convertvector(low, vf_half), second = __builtin_convertvector(high, vf_half);
#if defined(SPF_AVX512)
    return _mm512_insertf32x8(_mm512_castps256_ps512(first), second, 1);
#elif defined(SPF_AVX2)
    return _mm256_insertf128_ps(_mm256_castps128_ps256(first), second, 1);
#elif LANES == 4
    return (vf){first[0], first[1], second[0], second[1]};
#else
    (void)second;
    return first;
#endif
}

#endif
