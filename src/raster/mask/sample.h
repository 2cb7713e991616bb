/* Coverage of a dense shape, from its true winding number at 2,048 points in each pixel. The time follows
 * the edges' heights, not their crossings. */
#ifndef SPF_RASTER_MASK_SAMPLE_H
#define SPF_RASTER_MASK_SAMPLE_H

#include "base/context.h"
#include "base/isa.h"
#include "raster/outline.h"
#include "raster/spans.h"

enum { SPF_SAMPLE_ROWS = 32, SPF_SAMPLE_COLUMN_BITS = 6, SPF_SAMPLE_COLUMNS = 1 << SPF_SAMPLE_COLUMN_BITS };

spf_status spf_sampled_spans(spf_worker *worker, const spf_outline *outline, spf_window window,
                             spf_span_sink *sink);

typedef struct spf_sample_kernels {
    /* Sums a row of changes in winding and clears it. Adds to each pixel its samples with a bit of `mask`. */
    void (*count_inside)(int32_t *changes, int32_t mask, int32_t width, int32_t *inside);
} spf_sample_kernels;

SPF_DECLARE_KERNELS(spf_sample_kernels)

#endif
