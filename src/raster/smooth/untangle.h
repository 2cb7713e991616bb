/* A polygon's true boundary, without a sweep.
 *
 * The winding numbers beside a ring change only where it meets another edge. So find those places in a tree
 * of boxes, count the winding once for each ring, and carry it along. An edge then weighs 1 or -1 where the
 * region lies on one side of it, and 0 where on both or neither. The pieces are those that the sweep gives,
 * so either may serve any window. */
#ifndef SPF_RASTER_SMOOTH_UNTANGLE_H
#define SPF_RASTER_SMOOTH_UNTANGLE_H

#include "raster/smooth/box_tree.h"
#include "raster/smooth/pieces.h"

typedef struct spf_tangle {
    spf_arena *arena;
    spf_compact *compact;
    spf_rule rule;
    const spf_box_tree_kernels *kernels;
    spf_box_tree tree;
    spf_pairs pairs; /* The edges whose boxes meet. */
    size_t budget;   /* How many boxes may yet be looked at. */
} spf_tangle;

/* Sets the weights of whole edges, and adds the pieces of the others. SPF_ERROR_LIMIT if that would pass
 * the budget, perhaps after adding some. */
spf_status spf_untangle(spf_tangle *tangle, spf_pieces *pieces);

#endif
