#include "base/bigint.h"

#include <math.h>
#include <string.h>

static uint64_t limb_of(spf_int128 value, int first_bit) {
    if (first_bit <= -64)
        return 0;
    if (first_bit < 0)
        return (uint64_t)value << -first_bit;
    return (uint64_t)(value >> (first_bit < 127 ? first_bit : 127));
}

void spf_bigint_set(spf_bigint *result, int limbs, spf_int128 value, int shift) {
    result->limbs = limbs;
    for (int i = 0; i < limbs; i++)
        result->limb[i] = limb_of(value, 64 * i - shift);
}

static void add_flipped(spf_bigint *result, const spf_bigint *a, const spf_bigint *b, uint64_t flip) {
    spf_uint128 carry = flip & 1;
    result->limbs = a->limbs;
    for (int i = 0; i < a->limbs; i++) {
        carry += (spf_uint128)a->limb[i] + (b->limb[i] ^ flip);
        result->limb[i] = (uint64_t)carry;
        carry >>= 64;
    }
}

void spf_bigint_add(spf_bigint *result, const spf_bigint *a, const spf_bigint *b) {
    add_flipped(result, a, b, 0);
}

void spf_bigint_subtract(spf_bigint *result, const spf_bigint *a, const spf_bigint *b) {
    add_flipped(result, a, b, UINT64_MAX);
}

void spf_bigint_multiply(spf_bigint *result, const spf_bigint *a, const spf_bigint *b) {
    int limbs = a->limbs;
    uint64_t product[SPF_BIGINT_MAX_LIMBS];
    memset(product, 0, (size_t)limbs * sizeof *product);
    for (int i = 0; i < limbs; i++) {
        spf_uint128 carry = 0;
        for (int j = 0; i + j < limbs; j++) {
            carry += (spf_uint128)a->limb[i] * b->limb[j] + product[i + j];
            product[i + j] = (uint64_t)carry;
            carry >>= 64;
        }
    }
    result->limbs = limbs;
    memcpy(result->limb, product, (size_t)limbs * sizeof *product);
}

void spf_bigint_scale(spf_bigint *number, spf_int128 factor) {
    spf_bigint other;
    spf_bigint_set(&other, number->limbs, factor, 0);
    spf_bigint_multiply(number, number, &other);
}

static int top_limb(const spf_bigint *number) {
    int top = number->limbs - 1;
    while (top >= 0 && !number->limb[top])
        top--;
    return top;
}

int spf_bigint_sign(const spf_bigint *number) {
    int top = top_limb(number);
    if (top < 0)
        return 0;
    return top == number->limbs - 1 && number->limb[top] >> 63 ? -1 : 1;
}

/* Returns the sign that it removed. */
static int absolute(spf_bigint *result, const spf_bigint *number) {
    int sign = spf_bigint_sign(number);
    *result = (spf_bigint){.limbs = number->limbs};
    add_flipped(result, result, number, sign < 0 ? UINT64_MAX : 0);
    return sign;
}

/* Roughly `number` over 2 to the 64 times `unit`; infinite if that is too large for a double. */
static double approximate(const spf_bigint *number, int unit) {
    spf_bigint size;
    int sign = absolute(&size, number);
    double value = 0;
    for (int i = top_limb(&size); i >= 0 && i >= unit - 1; i--)
        value += ldexp((double)size.limb[i], 64 * (i - unit));
    return sign * value;
}

int64_t spf_bigint_divide_to_odd(const spf_bigint *dividend, const spf_bigint *divisor, int64_t limit) {
    spf_bigint rest, by, step;
    int sign = absolute(&rest, dividend) * absolute(&by, divisor);
    int unit = top_limb(&by);
    double rough_divisor = approximate(&by, unit);
    if (approximate(&rest, unit) / rough_divisor > 0x1p62)
        return sign * limit;

    /* Each estimate is good to 50 bits, so this ends within four rounds. */
    int64_t quotient = 0;
    for (;;) {
        spf_bigint_subtract(&step, &rest, &by);
        int rest_sign = spf_bigint_sign(&rest);
        if (rest_sign >= 0 && spf_bigint_sign(&step) < 0) {
            quotient |= rest_sign;
            return sign * (quotient < limit ? quotient : limit);
        }
        int64_t estimate = (int64_t)(approximate(&rest, unit) / rough_divisor);
        estimate = estimate ? estimate : rest_sign;
        spf_bigint_set(&step, by.limbs, estimate, 0);
        spf_bigint_multiply(&step, &step, &by);
        spf_bigint_subtract(&rest, &rest, &step);
        quotient += estimate;
    }
}
