#include "io/number.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* No double needs more than 768 digits to be rounded right. */
enum { DECIDING_DIGITS = 780, EXACT_POWERS = 22, HUGE_EXPONENT = 100000000 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static const char *read_exponent(const char *at, long *exponent) {
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    long size = 0;
    for (; is_digit(*digit); digit++)
        if (size < HUGE_EXPONENT)
            size = size * 10 + (*digit - '0');
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

/* The digits times 10^exponent. strtod gets them without the point, which is the locale's only say. */
static double round_long_number(const char *digits, const char *end, long exponent) {
    char plain[DECIDING_DIGITS + 32] = "0";
    size_t count = 1;
    for (; digits < end; digits++) {
        if (*digits == '.' || (count == 1 && *digits == '0'))
            continue;
        if (count < DECIDING_DIGITS) {
            plain[count++] = *digits;
        } else {
            exponent++;
            if (*digits != '0')
                plain[count - 1] = '1';
        }
    }
    (void)snprintf(plain + count, sizeof plain - count, "e%ld", exponent);
    return strtod(plain, NULL);
}

const char *io_parse_number(const char *text, double *value) {
    static const double powers[EXACT_POWERS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *digits = text + (*text == '-' || *text == '+'), *at = digits;
    uint64_t whole = 0;
    long count = 0, exponent = 0;
    for (; is_digit(*at); at++, count++)
        whole = whole * 10 + (uint64_t)(*at - '0');
    if (*at == '.')
        for (at++; is_digit(*at); at++, count++, exponent--)
            whole = whole * 10 + (uint64_t)(*at - '0');
    if (!count)
        return NULL;
    const char *end = read_exponent(at, &exponent);

    /* When both operands are exact, one operation rounds correctly, at a tenth of strtod's cost. */
    double size;
    if (count <= 19 && whole <= UINT64_C(1) << 53 && labs(exponent) <= EXACT_POWERS)
        size = exponent < 0 ? (double)whole / powers[-exponent] : (double)whole * powers[exponent];
    else
        size = round_long_number(digits, at, exponent);
    *value = *text == '-' ? -size : size;
    return end;
}

bool io_is_number(const char *text, double *value) {
    const char *end = io_parse_number(text, value);
    return end && !*end && isfinite(*value);
}

io_number_text io_format_number(double value) {
    io_number_text number;
    double read_back;
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (io_is_number(number.text, &read_back) && read_back == value)
            break;
    }
    return number;
}
