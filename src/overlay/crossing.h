/* Where two edges cross. The place is a fraction, so it is kept as the nearest doubles and the edges. */
#ifndef SPF_OVERLAY_CROSSING_H
#define SPF_OVERLAY_CROSSING_H

#include "overlay/graph.h"

typedef struct spf_crossing {
    spf_point point;            /* Correctly rounded, so that rounding keeps the order of x and of y. */
    int32_t excess_x, excess_y; /* The sign of the true coordinate less the rounded one. */
    uint32_t lower, upper;      /* The edges, as they lie before they cross. */
} spf_crossing;

/* The edges must cross at a point inside both. */
spf_crossing spf_crossing_of(const spf_graph *graph, uint32_t lower, uint32_t upper);

/* Orders the true places by x and then y: -1, 0 or 1. */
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
