#ifndef SPF_RASTER_BATCH_BOX_KERNELS_H
#define SPF_RASTER_BATCH_BOX_KERNELS_H

#include "base/isa.h"
#include "geometry/box.h"

typedef struct spf_box_kernels {
    /* The box round one or more points. False if a coordinate is not finite. */
    bool (*measure)(const spf_point *points, size_t count, spf_box *box);
} spf_box_kernels;

SPF_DECLARE_KERNELS(spf_box_kernels)

#endif
