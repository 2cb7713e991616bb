/* The batch of shapes, and the one that is being made. */
#ifndef SPF_PATH_OUTLINES_H
#define SPF_PATH_OUTLINES_H

#include "base/arena.h"
#include "base/status.h"
#include "path/spine.h"

struct spf_outlines {
    spf_arena finished; /* The shapes' points and rings. */
    spf_arena lists;
    SPF_LIST(spf_shape) shapes;
    SPF_LIST(spf_point) points; /* Not in an arena, which would keep each outgrown copy. */
    SPF_LIST(size_t) ring_ends;
    spf_stations spine, dash;
};

/* Starts a shape, and fills in the options' defaults. */
spf_status spf_outlines_begin(spf_outlines *outlines, const spf_flatten_options *given,
                              spf_flatten_options *options);

spf_status spf_outlines_grow(spf_outlines *outlines, size_t extra);

static inline spf_status spf_outlines_reserve(spf_outlines *outlines, size_t extra) {
    return outlines->points.capacity - outlines->points.count >= extra ? SPF_OK
                                                                       : spf_outlines_grow(outlines, extra);
}

/* There must be room. */
static inline void spf_outlines_put(spf_outlines *outlines, spf_point point) {
    outlines->points.items[outlines->points.count++] = point;
}

/* Drops a ring too short to have an area. */
spf_status spf_outlines_end_ring(spf_outlines *outlines);

/* Adds the rings made so far to the batch, under a transform that may be NULL. */
spf_status spf_outlines_end_shape(spf_outlines *outlines, spf_rule rule, const spf_transform *transform);

#endif
