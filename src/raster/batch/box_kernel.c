#include "base/simd_doubles.h"
#include "raster/batch/box_kernels.h"

typedef struct extremes {
    vpoint low, high, poison; /* Zero times anything that is not finite is NaN. */
} extremes;

INLINE extremes widen(extremes found, vpoint low, vpoint high, vpoint poison) {
    return (extremes){vpoint_min(found.low, low), vpoint_max(found.high, high),
                      (vpoint)((vpoint_bits)found.poison | (vpoint_bits)poison)};
}

#if LANES > 4
enum { POINTS_A_VECTOR = LANES / 4 };

INLINE extremes measure_many(extremes found, const spf_point *points, size_t count) {
    vd low = vd_load(points + count - POINTS_A_VECTOR), high = low;
    vi poison = (vi)(low * 0);
    for (size_t i = 0; i + POINTS_A_VECTOR < count; i += POINTS_A_VECTOR) {
        vd next = vd_load(points + i);
        low = X86(min_pd)(low, next);
        high = X86(max_pd)(high, next);
        poison |= (vi)(next * 0);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 2 * POINTS_A_VECTOR; i += 2)
        found = widen(found, (vpoint){low[i], low[i + 1]}, (vpoint){high[i], high[i + 1]},
                      (vpoint){((vd)poison)[i], ((vd)poison)[i + 1]});
    return found;
}
#endif

static bool measure(const spf_point *points, size_t count, spf_box *box) {
    vpoint first = vpoint_load(points);
    extremes found = {first, first, first * 0};
#if LANES > 4
    if (count >= 12) {
        found = measure_many(found, points, count);
        count = 0;
    }
#endif
    for (size_t i = 1; i < count; i++) {
        vpoint next = vpoint_load(points + i);
        found = widen(found, next, next, next * 0);
    }
    *box = (spf_box){found.low[0], found.low[1], found.high[0], found.high[1]};
    return found.poison[0] == 0 && found.poison[1] == 0;
}

SPF_DEFINE_KERNELS(spf_box_kernels) = {measure};
