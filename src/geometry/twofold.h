/* Numbers of about 106 bits, as the sum of two doubles (Dekker's and Knuth's error-free steps).
 * Overflow gives NaN or infinity, and underflow loses bits: callers guard against both. */
#ifndef SPF_GEOMETRY_TWOFOLD_H
#define SPF_GEOMETRY_TWOFOLD_H

/* `high` is the sum, rounded. */
typedef struct spf_twofold {
    double high, low;
} spf_twofold;

static inline spf_twofold spf_exact_sum(double a, double b) {
    double sum = a + b, b_part = sum - a;
    return (spf_twofold){sum, (a - (sum - b_part)) + (b - b_part)};
}

static inline spf_twofold spf_split_in_halves(double value) {
    double scaled = (0x1p27 + 1) * value, high = scaled - (scaled - value);
    return (spf_twofold){high, value - high};
}

static inline spf_twofold spf_exact_product(double a, double b) {
    spf_twofold x = spf_split_in_halves(a), y = spf_split_in_halves(b);
    double product = a * b;
    return (spf_twofold){product,
                         x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

/* Within 2^-103 of the product's size. `low` may reach a few units in the last place of `high`. */
static inline spf_twofold spf_twofold_multiply(spf_twofold a, spf_twofold b) {
    spf_twofold product = spf_exact_product(a.high, b.high);
    return (spf_twofold){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

/* Within 2^-103 of the operands' size. */
static inline spf_twofold spf_twofold_add(spf_twofold a, spf_twofold b) {
    spf_twofold sum = spf_exact_sum(a.high, b.high);
    return spf_exact_sum(sum.high, sum.low + (a.low + b.low));
}

static inline spf_twofold spf_twofold_subtract(spf_twofold a, spf_twofold b) {
    return spf_twofold_add(a, (spf_twofold){-b.high, -b.low});
}

/* Within 2^-101 of the quotient's size. */
static inline spf_twofold spf_twofold_divide(spf_twofold a, spf_twofold b) {
    double quotient = a.high / b.high;
    spf_twofold product = spf_exact_product(quotient, b.high);
    return (spf_twofold){quotient, (a.high - product.high - product.low + a.low - quotient * b.low) / b.high};
}

#endif
