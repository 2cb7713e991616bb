/* Choosing an instruction set, and the function tables that are compiled for each.
 *
 * A file named *_kernel.c is compiled once for each instruction set, on base/simd.h. It exports a table:
 *
 *     typedef struct spf_x_kernels { ... } spf_x_kernels;      in a header, followed by
 *     SPF_DECLARE_KERNELS(spf_x_kernels)
 *     SPF_DEFINE_KERNELS(spf_x_kernels) = {...};               in the kernel file
 *     spf_x_kernels_for(context->isa)->function(...)           in a caller */
#ifndef SPF_BASE_ISA_H
#define SPF_BASE_ISA_H

#include <spanfill/context.h>

/* Of 32 bits each, in the widest vector. */
enum { SPF_MOST_LANES = 16 };

/* Replaces SPF_ISA_BEST, and checks that the choice can run. */
spf_status spf_isa_choose(spf_isa *isa);

#if defined(__x86_64__)
#define SPF_EACH_VECTOR_ISA(apply, type) \
    apply(type, sse2, SPF_ISA_SSE2) apply(type, avx2, SPF_ISA_AVX2) apply(type, avx512, SPF_ISA_AVX512)
#elif defined(__aarch64__)
#define SPF_EACH_VECTOR_ISA(apply, type) apply(type, neon, SPF_ISA_NEON)
#elif defined(__wasm__)
#define SPF_EACH_VECTOR_ISA(apply, type) apply(type, wasm, SPF_ISA_WASM)
#else
#define SPF_EACH_VECTOR_ISA(apply, type)
#endif

#define SPF_DECLARE_TABLE(type, name, isa) extern const type type##_##name;
#define SPF_RETURN_TABLE(type, name, isa) \
    if (wanted == (isa))                  \
        return &type##_##name;

#define SPF_DECLARE_KERNELS(type)                          \
    extern const type type##_scalar;                       \
    SPF_EACH_VECTOR_ISA(SPF_DECLARE_TABLE, type)           \
    static inline const type *type##_for(spf_isa wanted) { \
        SPF_EACH_VECTOR_ISA(SPF_RETURN_TABLE, type)        \
        (void)wanted;                                      \
        return &type##_scalar;                             \
    }

#define SPF_JOIN_NAMES(type, name) type##_##name
#define SPF_TABLE_NAME(type, name) SPF_JOIN_NAMES(type, name)
#define SPF_DEFINE_KERNELS(type) const type SPF_TABLE_NAME(type, SPF_KERNEL_ISA)

#endif
