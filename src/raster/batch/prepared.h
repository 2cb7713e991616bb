#ifndef SPF_RASTER_BATCH_PREPARED_H
#define SPF_RASTER_BATCH_PREPARED_H

#include "base/sort.h"
#include "raster/batch/survey.h"

enum { SPF_PREPARED_LEVELS = 17 };

typedef struct spf_prepared_shape {
    size_t index, point_count;
    const spf_survey *survey;
} spf_prepared_shape;

/* A packed tree of boxes over the shapes that have points, in the order of a space-filling curve. */
struct spf_prepared {
    spf_arena arena; /* It holds all of this. */
    size_t count;    /* Of the batch. */
    bool any_dense;
    spf_prepared_shape *shapes;
    int level_count;
    struct {
        spf_box *boxes; /* Level 0 has one for each of `shapes`. */
        size_t count;
    } levels[SPF_PREPARED_LEVELS];
};

/* Each has a position in the batch as its key, and a position in `shapes` as its index. */
typedef SPF_LIST(spf_keyed) spf_found_shapes;

/* The shapes whose transformed boxes meet `near`, in the batch's order. */
spf_status spf_prepared_find(spf_arena *arena, const spf_prepared *prepared, const spf_transform *transform,
                             spf_box near, spf_found_shapes *found);

#endif
