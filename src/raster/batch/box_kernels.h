#ifndef SPF_RASTER_BATCH_BOX_KERNELS_H
#define SPF_RASTER_BATCH_BOX_KERNELS_H

#include "base/isa.h"
#include "base/minmax.h"

#include <spanfill/shape.h>

typedef struct spf_box_kernels {
    /* The box round one or more points. False if a coordinate is not finite. */
    bool (*measure)(const spf_point *points, size_t count, spf_box *box);
} spf_box_kernels;

SPF_DECLARE_KERNELS(spf_box_kernels)

static inline spf_box spf_box_union(spf_box a, spf_box b) {
    return (spf_box){SPF_MIN(a.min_x, b.min_x), SPF_MIN(a.min_y, b.min_y), SPF_MAX(a.max_x, b.max_x),
                     SPF_MAX(a.max_y, b.max_y)};
}

#endif
