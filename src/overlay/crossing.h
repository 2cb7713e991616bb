/* Where two edges cross. The place is a fraction, so it is kept as the nearest doubles and the edges. */
#ifndef SPF_OVERLAY_CROSSING_H
#define SPF_OVERLAY_CROSSING_H

#include "overlay/graph.h"

typedef struct spf_crossing {
    spf_point point; /* Correctly rounded, so that rounding keeps the order of x and of y. */
    /* The true coordinate less the rounded one. The sign is exact. Beyond 1, so is the size, within 2, in
     * units of 2^-80 of the coordinate. */
    int32_t excess_x, excess_y;
    uint32_t lower, upper; /* The edges, as they lie before they cross. */
} spf_crossing;

/* The edges must cross at a point inside both. */
spf_crossing spf_crossing_of(const spf_graph *graph, uint32_t lower, uint32_t upper);

/* Orders the true places by x and then y: negative, 0 or positive. */
int spf_crossing_compare(const spf_graph *graph, const spf_crossing *a, const spf_crossing *b);

/* Likewise, against a point. */
static inline int spf_crossing_compare_point(const spf_crossing *crossing, spf_point point) {
    if (crossing->point.x != point.x)
        return crossing->point.x < point.x ? -1 : 1;
    if (crossing->excess_x)
        return crossing->excess_x;
    if (crossing->point.y != point.y)
        return crossing->point.y < point.y ? -1 : 1;
    return crossing->excess_y;
}

#endif
