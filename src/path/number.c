/* SVG's numbers run together, as in "1.5.5-2e3em", and the caller's locale must not matter, so strtod
 * cannot read them. Up to 15 digits, with an exponent within 22, are rounded correctly; others are
 * within a few units of the last place. */
#include <spanfill/path.h>

#include <math.h>

static bool digit_at(const char *text, const char *end) {
    return text < end && *text >= '0' && *text <= '9';
}

static const char *skip_sign(const char *text, const char *end) {
    return text + (text < end && (*text == '-' || *text == '+'));
}

static const char *read_exponent(const char *text, const char *end, int64_t *exponent) {
    if (text == end || (*text != 'e' && *text != 'E') || !digit_at(skip_sign(text + 1, end), end))
        return text;
    int64_t sign = text[1] == '-' ? -1 : 1, value = 0;
    for (text = skip_sign(text + 1, end); digit_at(text, end); text++)
        value = value < INT32_MAX ? value * 10 + (*text - '0') : value;
    *exponent += sign * value;
    return text;
}

static double scale(double digits, int64_t exponent) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent >= -22 && exponent <= 22)
        return exponent < 0 ? digits / powers[-exponent] : digits * powers[exponent];
    int64_t half = exponent / 2;
    return digits == 0 ? 0 : digits * pow(10, (double)half) * pow(10, (double)(exponent - half));
}

const char *spf_svg_number(const char *text, const char *end, double *number) {
    const int64_t full = INT64_MAX / 10 - 9;
    const char *at = skip_sign(text, end);
    if (!digit_at(at, end) && !(at < end && *at == '.' && digit_at(at + 1, end)))
        return NULL;
    int64_t digits = 0, exponent = 0;
    for (; digit_at(at, end); at++) {
        exponent += digits >= full;
        digits = digits < full ? digits * 10 + (*at - '0') : digits;
    }
    if (at < end && *at == '.')
        for (at++; digit_at(at, end); at++) {
            exponent -= digits < full;
            digits = digits < full ? digits * 10 + (*at - '0') : digits;
        }
    at = read_exponent(at, end, &exponent);
    double value = scale((double)digits, exponent);
    if (!isfinite(value))
        return NULL;
    *number = *text == '-' ? -value : value;
    return at;
}
