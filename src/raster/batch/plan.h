/* Where to cut a window into bands. Only speed and memory depend on it. */
#ifndef SPF_RASTER_BATCH_PLAN_H
#define SPF_RASTER_BATCH_PLAN_H

#include "raster/batch/batch.h"

typedef struct spf_band_plan {
    spf_window window; /* The part of the batch's that is cut. No shape reaches the rest. */
    size_t count;
    uint32_t *band_of_row; /* Ascending by ones. NULL for one band. */
} spf_band_plan;

spf_status spf_plan_bands(const spf_batch *batch, const spf_placement *placement, spf_band_plan *plan);

#endif
