/* Applies each polygon's rule, and adds up how many shapes cover each gap in the front.
 *
 * A strand knows the winding number of its own polygon only, so the cost does not grow with the number of
 * shapes that overlap. Only where a polygon that is already in the front opens a new lobe or hole is
 * there a search, through the strands between there and its nearest own. */
#ifndef SPF_OVERLAY_DEPTHS_H
#define SPF_OVERLAY_DEPTHS_H

#include "overlay/front.h"

/* The running count of one polygon or shape. */
typedef struct spf_tally {
    uint32_t event;   /* `value` holds only during this event. */
    uint32_t strands; /* How many it has in the front. */
    int32_t value;
} spf_tally;

typedef struct spf_depths {
    const spf_graph *graph;
    spf_tally *tallies[SPF_LEVELS];
    uint32_t event;
} spf_depths;

spf_status spf_depths_init(spf_depths *depths, spf_arena *arena, const spf_graph *graph);

/* Sets the counts, steps and depths of the strands between `below` and `above`, which have just replaced
 * the strands `before`. Their signs and polygons must be set. */
void spf_depths_update(spf_depths *depths, const spf_strand *before, size_t before_count, spf_slot *below,
                       const spf_slot *above);

#endif
