/* Vectors of the native width, for *_kernel.c files.
 *
 * Arithmetic uses the compiler's operators. The functions here are what those lack. With one lane they
 * are plain C: the reference for every other back end. Every operation rounds as IEEE 754 says, and none
 * is fused, so all back ends give the same bits. NaN gives no promised result. */
#ifndef SPF_BASE_SIMD_H
#define SPF_BASE_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The build names the instruction set. LANES counts 32-bit lanes. */
#if defined(SPF_AVX512)
#define SPF_KERNEL_ISA avx512
#define LANES 16
#define X86(name) _mm512_##name
#elif defined(SPF_AVX2)
#define SPF_KERNEL_ISA avx2
#define LANES 8
#define X86(name) _mm256_##name
#elif defined(SPF_SSE2)
#define SPF_KERNEL_ISA sse2
#define LANES 4
#define X86(name) _mm_##name
#elif defined(SPF_NEON)
#include <arm_neon.h>
#define SPF_KERNEL_ISA neon
#define LANES 4
#elif defined(SPF_WASM)
#include <wasm_simd128.h>
#define SPF_KERNEL_ISA wasm
#define LANES 4
#else
#define SPF_KERNEL_ISA scalar
#define LANES 1
#endif

#if defined(SPF_SSE2)
#include <emmintrin.h>
typedef __m128i native;
#elif defined(SPF_AVX2)
#include <immintrin.h>
typedef __m256i native;
#elif defined(SPF_AVX512)
#include <immintrin.h>
typedef __m512i native;
#endif

#define INLINE static inline __attribute__((always_inline))
#define VECTOR_BYTES ((size_t)4 * LANES)
#define ALL_LANES ((1u << LANES) - 1)

typedef int32_t vi __attribute__((vector_size(4 * LANES)));
typedef uint32_t vu __attribute__((vector_size(4 * LANES)));
typedef float vf __attribute__((vector_size(4 * LANES)));
typedef uint16_t vh __attribute__((vector_size(4 * LANES)));
typedef uint8_t vb __attribute__((vector_size(4 * LANES)));

/* A truth for each lane. Combine masks with &, | and ^, and mask_not(). */
#ifdef SPF_AVX512
typedef __mmask16 vmask;
#else
typedef vi vmask;
#endif

/* Loads, stores and constants. No address needs alignment. */

INLINE vi vi_all(int32_t value) {
    return (vi){0} + value;
}

INLINE vf vf_all(float value) {
    return value - (vf){0};
}

INLINE vi vi_load(const void *from) {
    vi value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void vi_store(void *to, vi value) {
    memcpy(to, &value, sizeof value);
}

INLINE vf vf_load(const void *from) {
    return (vf)vi_load(from);
}

INLINE void vf_store(void *to, vf value) {
    vi_store(to, (vi)value);
}

/* 0, 1, 2, ... */
INLINE vi vi_lane_numbers(void) {
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vi_load(numbers);
}

/* Masks. */

#ifdef SPF_AVX512
#define SPF_COMPARE(name, type, op, intrinsic, code) \
    INLINE vmask name(type a, type b) {              \
        return intrinsic(a, b, code);                \
    }
#define SPF_COMPARE_INTS(a, b, code) _mm512_cmp_epi32_mask((native)(a), (native)(b), code)
#else
#define SPF_COMPARE(name, type, op, intrinsic, code) \
    INLINE vmask name(type a, type b) {              \
        return a op b;                               \
    }
#endif
SPF_COMPARE(vi_less, vi, <, SPF_COMPARE_INTS, _MM_CMPINT_LT)
SPF_COMPARE(vi_at_most, vi, <=, SPF_COMPARE_INTS, _MM_CMPINT_LE)
SPF_COMPARE(vi_equal, vi, ==, SPF_COMPARE_INTS, _MM_CMPINT_EQ)
SPF_COMPARE(vf_less, vf, <, _mm512_cmp_ps_mask, _CMP_LT_OQ)
SPF_COMPARE(vf_at_most, vf, <=, _mm512_cmp_ps_mask, _CMP_LE_OQ)

/* Lanes where `mask` holds and a <= b. */
INLINE vmask and_at_most(vmask mask, vi a, vi b) {
#ifdef SPF_AVX512
    return _mm512_mask_cmple_epi32_mask(mask, (native)a, (native)b);
#else
    vmask above = a > b;
#if defined(X86)
    /* Left to itself, GCC takes a minimum and compares again. */
    __asm__("" : "+x"(above));
#endif
    return mask & ~above;
#endif
}

INLINE vmask mask_not(vmask mask) {
    return (vmask)~mask;
}

/* Bit i is lane i. */
INLINE unsigned mask_bits(vmask mask) {
#if defined(SPF_AVX512)
    return mask;
#elif defined(X86)
    return (unsigned)X86(movemask_ps)((vf)mask);
#elif defined(SPF_NEON)
    return vaddvq_u32((uint32x4_t)(mask & (vi){1, 2, 4, 8}));
#elif defined(SPF_WASM)
    return wasm_i32x4_bitmask((v128_t)mask);
#else
    return mask[0] & 1;
#endif
}

/* The lanes whose bits are set. */
INLINE vmask mask_from_bits(unsigned bits) {
#ifdef SPF_AVX512
    return (vmask)bits;
#else
    static const int32_t powers[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    return (vi_load(powers) & (int32_t)bits) == vi_load(powers);
#endif
}

/* The first `count` lanes; any count is allowed. */
INLINE vmask mask_first(int32_t count) {
    return vi_less(vi_lane_numbers(), vi_all(count));
}

INLINE vi vi_select(vmask mask, vi yes, vi no) {
#if defined(SPF_AVX512)
    return (vi)_mm512_mask_blend_epi32(mask, (native)no, (native)yes);
#elif defined(SPF_AVX2)
    return (vi)_mm256_blendv_ps((vf)no, (vf)yes, (vf)mask);
#else
    return (mask & yes) | (~mask & no);
#endif
}

INLINE vf vf_select(vmask mask, vf yes, vf no) {
    return (vf)vi_select(mask, (vi)yes, (vi)no);
}

/* `value` where `mask` holds, and 0 elsewhere. */
INLINE vi vi_keep(vmask mask, vi value) {
#ifdef SPF_AVX512
    return (vi)_mm512_maskz_mov_epi32(mask, (native)value);
#else
    return mask & value;
#endif
}

/* a + b where `mask` holds, and `a` elsewhere. */
INLINE vi vi_add_where(vmask mask, vi a, vi b) {
#ifdef SPF_AVX512
    return (vi)_mm512_mask_add_epi32((native)a, mask, (native)a, (native)b);
#else
    return a + (mask & b);
#endif
}

/* These touch only the first `count` lanes in memory, for 0 <= count <= LANES. The rest load as 0. */
INLINE vi vi_load_first(const void *from, int32_t count) {
#if defined(SPF_AVX512)
    return (vi)_mm512_maskz_loadu_epi32(mask_first(count), from);
#elif defined(SPF_AVX2)
    return (vi)_mm256_maskload_epi32(from, (native)mask_first(count));
#else
    int32_t lanes[LANES] = {0};
    for (int32_t i = 0; i < LANES; i++)
        if (i < count)
            memcpy(&lanes[i], (const char *)from + (size_t)4 * i, 4);
    return vi_load(lanes);
#endif
}

INLINE void vi_store_first(void *to, vi value, int32_t count) {
#if defined(SPF_AVX512)
    _mm512_mask_storeu_epi32(to, mask_first(count), (native)value);
#else
    /* AVX2's masked store is slow on AMD processors. */
    for (int32_t i = 0; i < LANES; i++)
        if (i < count)
            memcpy((char *)to + (size_t)4 * i, (const char *)&value + (size_t)4 * i, 4);
#endif
}

/* Arithmetic. */

INLINE vi vi_min(vi a, vi b) {
#if LANES > 4
    return (vi)X86(min_epi32)((native)a, (native)b);
#elif defined(SPF_NEON)
    return vminq_s32(a, b);
#elif defined(SPF_WASM)
    return (vi)wasm_i32x4_min((v128_t)a, (v128_t)b);
#else
    return vi_select(a < b, a, b);
#endif
}

INLINE vi vi_max(vi a, vi b) {
#if LANES > 4
    return (vi)X86(max_epi32)((native)a, (native)b);
#elif defined(SPF_NEON)
    return vmaxq_s32(a, b);
#elif defined(SPF_WASM)
    return (vi)wasm_i32x4_max((v128_t)a, (v128_t)b);
#else
    return vi_select(a > b, a, b);
#endif
}

INLINE vu vu_min(vu a, vu b) {
#if LANES > 4
    return (vu)X86(min_epu32)((native)a, (native)b);
#elif defined(SPF_NEON)
    return vminq_u32(a, b);
#elif defined(SPF_WASM)
    return (vu)wasm_u32x4_min((v128_t)a, (v128_t)b);
#else
    return (vu)vi_select(a < b, (vi)a, (vi)b);
#endif
}

INLINE vi vi_abs(vi a) {
#if LANES > 4
    return (vi)X86(abs_epi32)((native)a);
#else
    return (vi)((vu)(a ^ (a >> 31)) - (vu)(a >> 31));
#endif
}

INLINE vf vf_min(vf a, vf b) {
#if defined(X86)
    return X86(min_ps)(a, b);
#elif defined(SPF_WASM)
    return (vf)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return vf_select(a < b, a, b);
#endif
}

INLINE vf vf_max(vf a, vf b) {
#if defined(X86)
    return X86(max_ps)(a, b);
#elif defined(SPF_WASM)
    return (vf)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return vf_select(a > b, a, b);
#endif
}

INLINE vf vf_abs(vf a) {
    return (vf)((vi)a & INT32_MAX);
}

INLINE vf vf_sqrt(vf a) {
#if defined(X86)
    return X86(sqrt_ps)(a);
#elif defined(SPF_NEON)
    return vsqrtq_f32(a);
#elif defined(SPF_WASM)
    return (vf)wasm_f32x4_sqrt((v128_t)a);
#else
    return (vf){__builtin_sqrtf(a[0])};
#endif
}

INLINE vf vf_from_ints(vi a) {
    return __builtin_convertvector(a, vf);
}

/* Toward zero. Back ends differ where the result does not fit. */
INLINE vi vi_truncate(vf a) {
    return __builtin_convertvector(a, vi);
}

/* To the nearest, a tie to even. Back ends differ where the result does not fit. */
INLINE vi vi_round(vf a) {
#if defined(X86)
    return (vi)X86(cvtps_epi32)(a);
#elif defined(SPF_NEON)
    return vcvtnq_s32_f32(a);
#elif defined(SPF_WASM)
    return vi_truncate((vf)wasm_f32x4_nearest((v128_t)a));
#else
    return (vi){(int32_t)__builtin_lrintf(a[0])};
#endif
}

/* table[index] in each lane. */
INLINE vi vi_gather(const int32_t *table, vi index) {
    vi value = {0};
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++)
        value[i] = table[index[i]];
    return value;
}

#endif
