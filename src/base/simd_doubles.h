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
typedef int32_t vi_half __attribute__((vector_size(4 * HALF_LANES)));

INLINE vd vd_load(const void *from) {
    vd value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void vd_store(void *to, vd value) {
    memcpy(to, &value, sizeof value);
}

INLINE vd vd_from_ints(const int32_t *from) {
    vi_half value;
    memcpy(&value, from, sizeof value);
#if defined(SPF_AVX512)
    return _mm512_cvtepi32_pd((__m256i)value);
#elif defined(SPF_AVX2)
    return _mm256_cvtepi32_pd((__m128i)value);
#else
    return __builtin_convertvector(value, vd);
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
