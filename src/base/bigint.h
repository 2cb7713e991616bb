/* Signed integers past 128 bits, for the rare decisions that doubles cannot make. */
#ifndef SPF_BASE_BIGINT_H
#define SPF_BASE_BIGINT_H

#include <stdint.h>

__extension__ typedef __int128 spf_int128;
__extension__ typedef unsigned __int128 spf_uint128;

/* Enough for the product of two transformed doubles, from the least to the greatest. */
enum { SPF_BIGINT_MAX_LIMBS = 104 };

/* Two's complement, least limb first. Arithmetic wraps, so the caller picks enough limbs, and the same
 * number for all operands. A result may be one of its operands. */
typedef struct spf_bigint {
    int limbs;
    uint64_t limb[SPF_BIGINT_MAX_LIMBS];
} spf_bigint;

/* `value` times 2 to the `shift`, for a shift of 0 or more. */
void spf_bigint_set(spf_bigint *result, int limbs, spf_int128 value, int shift);
void spf_bigint_add(spf_bigint *result, const spf_bigint *a, const spf_bigint *b);
void spf_bigint_subtract(spf_bigint *result, const spf_bigint *a, const spf_bigint *b);
void spf_bigint_multiply(spf_bigint *result, const spf_bigint *a, const spf_bigint *b);
void spf_bigint_scale(spf_bigint *number, spf_int128 factor);
int spf_bigint_sign(const spf_bigint *number);

/* The quotient, clamped to -`limit` and `limit` (at most 2^61), and rounded to odd: unless it is whole,
 * to the odd integer beside it. It then compares with any even integer as the true quotient does. The
 * divisor needs two spare limbs. */
int64_t spf_bigint_divide_to_odd(const spf_bigint *dividend, const spf_bigint *divisor, int64_t limit);

#endif
