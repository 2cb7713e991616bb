/* Moving values between lanes and widths, on the terms of simd.h. */
#ifndef SPF_BASE_SIMD_LANES_H
#define SPF_BASE_SIMD_LANES_H

#include "base/simd.h"

INLINE int count_bits(unsigned bits) {
#ifdef SPF_SSE2
    bits = bits - (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    return (int)((bits * 0x1111) >> 12 & 15);
#else
    return __builtin_popcount(bits);
#endif
}

/* The last lane of `before`, then all but the last of `value`. */
INLINE vi vi_shift_in(vi before, vi value) {
#if defined(SPF_AVX512)
    return (vi)_mm512_alignr_epi32((native)value, (native)before, 15);
#elif defined(SPF_AVX2)
    return (vi)_mm256_alignr_epi8((native)value,
                                  _mm256_permute2x128_si256((native)before, (native)value, 0x21), 12);
#elif defined(SPF_SSE2)
    return (vi)_mm_srli_si128((native)before, 12) | (vi)_mm_slli_si128((native)value, 4);
#elif LANES == 4
    return (vi){before[3], value[0], value[1], value[2]};
#else
    (void)value;
    return before;
#endif
}

INLINE vi vi_last_everywhere(vi value) {
#if defined(SPF_AVX512)
    return (vi)_mm512_permutexvar_epi32((native)vi_all(15), (native)value);
#elif defined(SPF_AVX2)
    return (vi)_mm256_permutevar8x32_epi32((native)value, (native)vi_all(7));
#else
    return vi_all(value[LANES - 1]);
#endif
}

/* Each lane plus all before it. */
INLINE vu vu_running_sum(vu sum) {
#if defined(SPF_AVX512)
    sum += (vu)_mm512_slli_epi64((native)sum, 32);
    sum += (vu)_mm512_maskz_shuffle_epi32(0xCCCC, (native)sum, _MM_PERM_BBBB);
    sum += (vu)_mm512_maskz_permutexvar_epi32(
        0xF0F0, (native)(vi){0, 0, 0, 0, 3, 3, 3, 3, 0, 0, 0, 0, 11, 11, 11, 11}, (native)sum);
    sum += (vu)_mm512_maskz_permutexvar_epi32(0xFF00, (native)vi_all(7), (native)sum);
#elif defined(SPF_AVX2)
    sum += (vu)_mm256_slli_si256((native)sum, 4);
    sum += (vu)_mm256_slli_si256((native)sum, 8);
    native ends = _mm256_shuffle_epi32((native)sum, 0xFF);
    sum += (vu)_mm256_permute2x128_si256(ends, ends, 0x08);
#elif defined(SPF_SSE2)
    sum += (vu)_mm_slli_si128((native)sum, 4);
    sum += (vu)_mm_slli_si128((native)sum, 8);
#elif LANES == 4
    sum += (vu){0, sum[0], sum[1], sum[2]};
    sum += (vu){0, 0, sum[0], sum[1]};
#endif
    return sum;
}

/* Which lanes to keep, in the form that vi_store_packed() wants. */
#if defined(SPF_AVX2)
typedef vi vpacking;
#else
typedef unsigned vpacking;
#endif

INLINE vpacking packing_of(unsigned bits) {
#if defined(SPF_AVX2)
    /* The set bits' positions in each half, a byte apiece. */
    static const uint32_t positions[16] = {0, 0,     1,     0x100,   2,     0x200,   0x201,   0x20100,
                                           3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100};
    uint64_t all = positions[bits & 15] | (uint64_t)(positions[bits >> 4] + 0x04040404)
                                              << 8 * count_bits(bits & 15);
    return (vi)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)all));
#else
    return bits;
#endif
}

/* Stores the kept lanes side by side. It may write a whole vector. */
INLINE void vi_store_packed(int32_t *to, vi value, vpacking packing) {
#if defined(SPF_AVX512)
    vi_store(to, (vi)_mm512_mask_compress_epi32((native)value, (vmask)packing, (native)value));
#elif defined(SPF_AVX2)
    vi_store(to, (vi)_mm256_permutevar8x32_epi32((native)value, (native)packing));
#else
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        *to = value[i];
        to += packing >> i & 1;
    }
#endif
}

typedef uint32_t vquad __attribute__((vector_size(16)));

/* Where vi_store_quads() puts a lane. */
INLINE int quad_of_lane(int lane) {
    return LANES == 1 ? 0 : lane % 4 * (LANES / 4) + lane / 4;
}

/* For each lane, its four values side by side. */
INLINE void vi_store_quads(vquad *quads, vi a, vi b, vi c, vi d) {
#if defined(X86)
    native ab_low = X86(unpacklo_epi32)((native)a, (native)b),
           ab_high = X86(unpackhi_epi32)((native)a, (native)b);
    native cd_low = X86(unpacklo_epi32)((native)c, (native)d),
           cd_high = X86(unpackhi_epi32)((native)c, (native)d);
    vi_store(quads, (vi)X86(unpacklo_epi64)(ab_low, cd_low));
    vi_store(quads + LANES / 4, (vi)X86(unpackhi_epi64)(ab_low, cd_low));
    vi_store(quads + LANES / 2, (vi)X86(unpacklo_epi64)(ab_high, cd_high));
    vi_store(quads + 3 * LANES / 4, (vi)X86(unpackhi_epi64)(ab_high, cd_high));
#elif LANES == 4
    vi ab_low = {a[0], b[0], a[1], b[1]}, ab_high = {a[2], b[2], a[3], b[3]};
    vi cd_low = {c[0], d[0], c[1], d[1]}, cd_high = {c[2], d[2], c[3], d[3]};
    quads[0] = (vquad)(vi){ab_low[0], ab_low[1], cd_low[0], cd_low[1]};
    quads[1] = (vquad)(vi){ab_low[2], ab_low[3], cd_low[2], cd_low[3]};
    quads[2] = (vquad)(vi){ab_high[0], ab_high[1], cd_high[0], cd_high[1]};
    quads[3] = (vquad)(vi){ab_high[2], ab_high[3], cd_high[2], cd_high[3]};
#else
    *quads = (vquad){(uint32_t)a[0], (uint32_t)b[0], (uint32_t)c[0], (uint32_t)d[0]};
#endif
}

/* Bit i is the top bit of byte i. */
INLINE uint64_t vb_top_bits(vb bytes) {
#if defined(SPF_AVX512)
    return _mm512_movepi8_mask((native)bytes);
#elif defined(X86)
    return (uint32_t)X86(movemask_epi8)((native)bytes);
#elif defined(SPF_WASM)
    return wasm_i8x16_bitmask((v128_t)bytes);
#elif defined(SPF_NEON)
    uint8x16_t bits = (uint8x16_t)((bytes >> 7) << (vb){0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7});
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    return (uint64_t)(bytes[0] >> 7 | bytes[1] >> 7 << 1 | bytes[2] >> 7 << 2 | bytes[3] >> 7 << 3);
#endif
}

/* The least lane. */
INLINE int32_t vi_least(vi value) {
#if defined(SPF_AVX512)
    return _mm512_reduce_min_epi32((native)value);
#elif defined(SPF_AVX2)
    __m128i least =
        _mm_min_epi32(_mm256_castsi256_si128((native)value), _mm256_extracti128_si256((native)value, 1));
    least = _mm_min_epi32(least, _mm_shuffle_epi32(least, 0x4E));
    return _mm_cvtsi128_si32(_mm_min_epi32(least, _mm_shuffle_epi32(least, 0xB1)));
#elif LANES == 4
    value = vi_min(value, (vi){value[2], value[3], value[0], value[1]});
    return vi_min(value, (vi){value[1], value[0], value[3], value[2]})[0];
#else
    return value[0];
#endif
}

#endif
